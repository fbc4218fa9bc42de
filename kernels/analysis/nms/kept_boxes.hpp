// A block of boxes that have been kept, as a structure of arrays for SIMD.
#pragma once

#include <array>

#include "kernels/analysis/nms/nms.hpp"

namespace hipcv::nms {

struct alignas(64) KeptBoxes {
  static constexpr int kCapacity = 16;
  using Lanes = std::array<std::int32_t, kCapacity>;

  Lanes left, top, right, bottom, group;  ///< Unused lanes hold empty boxes
  int count;
  int next;  ///< An earlier block of the same list, or kEnd

  static constexpr int kEnd = -1;
};

/// The exact test of overlap. search() estimates in floats, and calls this in close cases.
inline bool overlaps_too_much(const Rect& a, const Rect& b, const Params& params) {
  const auto area = [](const Rect& rect) { return std::int64_t{rect.width} * rect.height; };
  const std::int64_t shared = area(intersect(a, b));
  const std::int64_t whole =
      params.metric == Metric::iou ? area(a) + area(b) - shared : std::min(area(a), area(b));
  return shared > 0 && static_cast<double>(shared) / static_cast<double>(whole) > params.iou_threshold;
}

/// Whether the list that starts at `blocks[first]` has a box that suppresses the candidate.
using Search = bool(const KeptBoxes* blocks, int first, const Candidate& candidate, const Params& params);
inline simd::Dispatch<Search> search;

}  // namespace hipcv::nms
