// A k-d tree, which finds the points in a window in bounded time however they are crowded.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"

namespace hipcv::tracking {

class PointTree {
 public:
  struct Entry {
    Point place;
    int index;
  };

  /// A search looks at about this many points, starting with the part of the tree that holds its centre.
  static constexpr int kMaxVisits = 128;

  explicit PointTree(std::vector<Entry> entries) : entries_(std::move(entries)) { split(entries_, true); }

  /// Calls `found(index)` for points that are within `reach` of `centre` along each axis.
  template <class Found>
  void search(Point centre, Point reach, const Found& found) const {
    int visits = 0;
    search_part(entries_, true, centre, reach, visits, found);
  }

 private:
  static constexpr std::size_t kLeafSize = 8;

  static double along(Point point, bool by_x) { return by_x ? point.x : point.y; }

  static void split(std::span<Entry> part, bool by_x) {
    if (part.size() <= kLeafSize) return;
    const std::size_t half = part.size() / 2;
    std::ranges::nth_element(part, part.begin() + std::ssize(part) / 2, {},
                             [&](const Entry& entry) { return along(entry.place, by_x); });
    split(part.first(half), !by_x);
    split(part.subspan(half + 1), !by_x);
  }

  template <class Found>
  static void search_part(std::span<const Entry> part, bool by_x, Point centre, Point reach, int& visits,
                          const Found& found) {
    const auto visit = [&](const Entry& entry) {
      ++visits;
      const Point place = entry.place;
      if (std::abs(place.x - centre.x) <= reach.x && std::abs(place.y - centre.y) <= reach.y) {
        found(entry.index);
      }
    };
    for (; part.size() > kLeafSize; by_x = !by_x) {
      const std::size_t half = part.size() / 2;
      const double offset = along(centre, by_x) - along(part[half].place, by_x);
      std::span<const Entry> near = part.first(half);
      std::span<const Entry> far = part.subspan(half + 1);
      if (offset > 0) std::swap(near, far);
      if (std::abs(offset) > along(reach, by_x)) {
        part = near;
        continue;
      }
      visit(part[half]);
      search_part(near, !by_x, centre, reach, visits, found);
      if (visits >= kMaxVisits) return;
      part = far;
    }
    for (const Entry& entry : part) visit(entry);
  }

  std::vector<Entry> entries_;
};

}  // namespace hipcv::tracking
