// Turns and scales a face so that its landmarks lie where recognition models expect them.
#pragma once

#include <span>

#include "common/detections/details.hpp"

namespace hipcv::inference {

/// Returns the map from an input of this size to the frame, with (0, 0) at the corners. The landmarks are the
/// eyes, the nose and the corners of the mouth, each pair from the picture's left. It returns nothing for any
/// others.
std::optional<Matrix3> face_alignment(std::span<const Keypoint> landmarks, Size input, double pixel_aspect);

}  // namespace hipcv::inference
