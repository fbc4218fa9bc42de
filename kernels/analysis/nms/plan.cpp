// A spatial grid over the boxes, so that each candidate is compared only with the kept boxes near it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/analysis/nms/kept_boxes.hpp"

namespace hipcv::nms {
namespace {

/// The grid's cells along one axis.
class GridAxis {
 public:
  /// A cell is twice the boxes' RMS side, so on average a box covers only a few cells, whatever the sizes.
  GridAxis(int begin, int end, double mean_square, int most_cells)
      : begin_(begin),
        per_pixel_(std::min(0.5 / std::sqrt(mean_square), 1.0 * most_cells / (end - begin))),
        cells_(cell_of(end) + 1) {}

  int cells() const { return cells_; }
  int cell_of(double position) const { return static_cast<int>((position - begin_) * per_pixel_); }

  /// Returns the first and last cells of a box's side, after trimming the fraction `inset` from each end.
  std::pair<int, int> cells_of(int start, int length, double inset) const {
    return {cell_of(start + length * inset), cell_of(start + length * (1 - inset))};
  }

 private:
  int begin_;
  double per_pixel_;
  int cells_;
};

class Grid {
 public:
  /// `all` must enclose every box that the grid will be given, and none of those boxes may be empty.
  Grid(const Rect& all, Point mean_square, std::size_t boxes, Search* search)
      : across_(all.x, all.right(), mean_square.x, most_cells(boxes)),
        down_(all.y, all.bottom(), mean_square.y, most_cells(boxes)),
        lists_(static_cast<std::size_t>(across_.cells()) * down_.cells(), KeptBoxes::kEnd),
        search_(search) {}

  /// Returns whether a kept box suppresses the candidate. With Metric::iou, such a box overlaps more than
  /// the threshold of each side, so the search can skip that fraction at each end, up to the middle.
  bool suppresses(const Candidate& candidate, const Params& params) {
    bool found = false;
    for_each_list(candidate.box, params.metric == Metric::iou ? std::min(params.iou_threshold, 0.5) : 0,
                  [&](int& first) { found = found || search_(blocks_.data(), first, candidate, params); });
    return found;
  }

  void add(const Candidate& candidate) {
    const Rect& box = candidate.box;
    for_each_list(box, 0, [&](int& first) {
      if (first == KeptBoxes::kEnd || blocks_[first].count == KeptBoxes::kCapacity) {
        blocks_.emplace_back().next = first;
        first = static_cast<int>(blocks_.size()) - 1;
      }
      KeptBoxes& rivals = blocks_[first];
      const int at = rivals.count++;
      rivals.left[at] = box.x;
      rivals.top[at] = box.y;
      rivals.right[at] = box.right();
      rivals.bottom[at] = box.bottom();
      rivals.group[at] = candidate.group;
    });
  }

 private:
  static int most_cells(std::size_t boxes) {
    return static_cast<int>(std::sqrt(boxes / KeptBoxes::kCapacity)) + 1;
  }

  template <class Visit>
  void for_each_list(const Rect& box, double inset, const Visit& visit) {
    const auto [left, right] = across_.cells_of(box.x, box.width, inset);
    const auto [top, bottom] = down_.cells_of(box.y, box.height, inset);
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) visit(lists_[y * across_.cells() + x]);
    }
  }

  GridAxis across_;
  GridAxis down_;
  std::vector<int> lists_;
  std::vector<KeptBoxes> blocks_;
  Search* search_;
};

struct Ranked {
  std::uint64_t key;  ///< Lower for a higher score
  int index;
};

std::uint64_t key_of(double score) {
  if (std::isnan(score)) return UINT64_MAX;
  const auto bits = std::bit_cast<std::uint64_t>(score + 0.0);  // Adding 0.0 turns -0 into 0
  return score < 0 ? bits : ~bits ^ std::uint64_t{1} << 63;
}

/// Sorts stably by key. Skips the low bits that all keys share, as scores that were widened from floats do.
void radix_sort(std::vector<Ranked>& items) {
  std::uint64_t differing = 0;
  for (const Ranked& item : items) differing |= item.key ^ items[0].key;
  constexpr int kBits = 10;
  constexpr int kDigits = 1 << kBits;
  std::vector<Ranked> sorted(items.size());
  for (int shift = std::countr_zero(differing); shift < 64 && differing >> shift != 0; shift += kBits) {
    std::array<int, kDigits> starts{};
    for (const Ranked& item : items) ++starts[item.key >> shift & (kDigits - 1)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    for (const Ranked& item : items) sorted[starts[item.key >> shift & (kDigits - 1)]++] = item;
    items.swap(sorted);
  }
}

}  // namespace

std::vector<bool> suppress(const Params& params, std::span<const Candidate> candidates, simd::Target target) {
  std::vector<Ranked> ranking;
  ranking.reserve(candidates.size());
  Rect all{0, 0, 1, 1};
  Point squares{1, 1};
  for (int i = 0; i < std::ssize(candidates); ++i) {
    const auto& [box, score, group] = candidates[i];
    if (params.min_confidence != 0 && !(score >= params.min_confidence)) continue;
    ranking.push_back({key_of(score), i});
    if (box.empty()) continue;
    all = enclose(all, box);
    squares = {squares.x + 1.0 * box.width * box.width, squares.y + 1.0 * box.height * box.height};
  }
  radix_sort(ranking);

  const auto count = static_cast<double>(ranking.size() + 1);
  Grid grid(all, {squares.x / count, squares.y / count}, ranking.size(), search[target]);
  std::vector<bool> stays(candidates.size());
  int kept = 0;
  for (const Ranked& ranked : ranking) {
    const Candidate& candidate = candidates[ranked.index];
    if (!candidate.box.empty() && params.iou_threshold < 1) {
      if (grid.suppresses(candidate, params)) continue;
      grid.add(candidate);
    }
    stays[ranked.index] = true;
    if (++kept == params.max_boxes) break;
  }
  return stays;
}

}  // namespace hipcv::nms
