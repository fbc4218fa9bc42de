// Greedy non-maximum suppression. From the highest score down, a box is kept unless its overlap with a kept
// box of the same group is above the threshold. Ties go to the earlier box, and NaN is the lowest score.
// Boxes are half-open, so an empty one overlaps nothing.
//
// Boxes arrive on the host and leave there, so there is no device kernel.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"
#include "common/simd/target.hpp"

namespace hipcv::nms {

struct Candidate {
  Rect box;  ///< Within the range of bounded_box()
  double score = 0;
  std::int32_t group = 0;
};

/// What the area that two boxes share is divided by.
enum class Metric : std::uint8_t {
  iou,  ///< The area of their union
  ios,  ///< The area of the smaller one
};

struct Params {
  double iou_threshold = 0.5;
  double min_confidence = 0;  ///< Lower scores are dropped. 0 drops none, not even negative ones or NaN.
  int max_boxes = 0;          ///< 0: no limit
  Metric metric = Metric::iou;
};

/// Returns, for each candidate, whether it is kept.
std::vector<bool> suppress(const Params& params, std::span<const Candidate> candidates,
                           simd::Target target = simd::best_target());

}  // namespace hipcv::nms
