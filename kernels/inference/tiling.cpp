#include "kernels/inference/tiling.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace hipcv::inference {
namespace {

double area_of(const RectF& box) { return box.width * box.height; }
double side_of(const RectF& box) { return std::max(box.width, box.height); }

/// A detector ends the box of a cut object near the window's edge, though seldom on it.
bool is_cut(const Sighting& sighting, Size frame) {
  const RectF& box = sighting.finding.box;
  const RectF& window = sighting.origin.window;
  const double near = 1 + side_of(window) / 100;
  return (window.x > 0 && box.x < window.x + near) || (window.y > 0 && box.y < window.y + near) ||
         (window.right() < frame.width && box.right() > window.right() - near) ||
         (window.bottom() < frame.height && box.bottom() > window.bottom() - near);
}

/// Two boxes are compared only where both windows could see.
bool shows_same_object(const Sighting& kept, const Sighting& other, bool other_is_cut, double iou_threshold) {
  if (kept.origin.view == other.origin.view || kept.finding.class_index != other.finding.class_index) {
    return false;
  }
  const double common = area_of(intersect(kept.finding.box, other.finding.box));
  if (common == 0) return false;
  const double either = area_of(intersect(kept.finding.box, other.origin.window)) +
                        area_of(intersect(other.finding.box, kept.origin.window)) - common;
  constexpr double kMostlyInside = 0.7;
  if (common > iou_threshold * either) return true;
  if (other_is_cut && common > kMostlyInside * area_of(other.finding.box)) return true;
  // A wide window shows a small object in a few pixels, so its box is rough.
  const bool is_rough = side_of(other.origin.window) > 2 * side_of(kept.origin.window) &&
                        side_of(other.finding.box) < side_of(other.origin.window) / 20;
  return is_rough && common > kMostlyInside * area_of(kept.finding.box);
}

}  // namespace

Result<std::vector<Rect>> tiles_of(const Rect& area, int side, double overlap) {
  const auto count_along = [&](int length) {
    return 1 + static_cast<int>(std::ceil(std::max(length - side, 0) / std::max(side * (1 - overlap), 1.0)));
  };
  const Size count{count_along(area.width), count_along(area.height)};
  if (count.width * count.height > kMaxTiles) {
    return fail("tile=", side, " cuts ", area.width, "x", area.height, " pixels into ",
                count.width * count.height, " tiles, and the limit is ", kMaxTiles);
  }
  const Size tile{std::min(side, area.width), std::min(side, area.height)};
  std::vector<Rect> tiles;
  for (int row = 0; row < count.height; ++row) {
    for (int column = 0; column < count.width; ++column) {
      tiles.push_back({area.x + (area.width - tile.width) * column / std::max(count.width - 1, 1),
                       area.y + (area.height - tile.height) * row / std::max(count.height - 1, 1), tile.width,
                       tile.height});
    }
  }
  if (tiles.size() > 1) tiles.push_back(area);
  return tiles;
}

void merge_sightings(std::vector<Sighting>& sightings, Size frame, double iou_threshold) {
  constexpr double kLoosestMatch = 0.5;
  const double threshold = std::min(iou_threshold, kLoosestMatch);
  // A box that has grown may reach a piece that it did not reach before.
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    std::ranges::sort(sightings, {}, [&](const Sighting& one) {
      return std::tuple(is_cut(one, frame), side_of(one.origin.window), -one.finding.confidence.value_or(1));
    });
    std::vector<Sighting> kept;
    for (Sighting& next : sightings) {
      const bool next_is_cut = is_cut(next, frame);
      const auto twin = std::ranges::find_if(
          kept, [&](const Sighting& one) { return shows_same_object(one, next, next_is_cut, threshold); });
      if (twin == kept.end()) {
        kept.push_back(std::move(next));
      } else if (is_cut(*twin, frame)) {
        twin->finding.box = enclose(twin->finding.box, next.finding.box);
        twin->finding.details.mask.reset();  // It would cover only one of the pieces
        twin->origin.window = enclose(twin->origin.window, next.origin.window);
        has_grown = true;
      }
    }
    sightings = std::move(kept);
  }
}

}  // namespace hipcv::inference
