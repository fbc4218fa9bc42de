// Turns keypoints into strokes.
#pragma once

#include "kernels/draw/boxes/boxes.hpp"

namespace hipcv::boxes {

/// A keypoint that is less sure than this is left out, with its limbs.
inline constexpr double kLeastKeypointConfidence = 0.3;

/// Appends a dot for each keypoint. Exactly 17 are taken to be COCO's, and are joined by limbs of this width.
void add_skeleton(std::span<const Keypoint> keypoints, double width, Argb color,
                  std::vector<Stroke>& strokes);

}  // namespace hipcv::boxes
