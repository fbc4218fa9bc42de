// Moves keypoints and masks with the pixels.
#pragma once

#include "common/detections/details.hpp"
#include "common/geometry/point_map.hpp"

namespace hipcv {

/// A matrix may take a keypoint outside the frame. One that a pixel map does not show becomes kLostKeypoint.
Keypoint moved(const Keypoint& keypoint, const PointMap& motion);

/// Returns a mask's new place if its samples stay as they are, as they do in a scaling or a shift that cuts
/// none of them off.
std::optional<RectF> moved_place(const RectF& place, Size samples, const PointMap& motion);

/// Crops, flips and quarter turns keep the samples' values. Any other motion interpolates new ones, at about
/// the same resolution. The result is empty if the mask leaves the frame.
std::optional<Mask> moved(const Mask& mask, const PointMap& motion);

}  // namespace hipcv
