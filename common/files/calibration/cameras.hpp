// Finds the cameras that a calibration file describes, and chooses one.
#pragma once

#include <string_view>

#include "common/files/calibration/document.hpp"

namespace hipcv::remap {

/// The accepted spellings of one name, as folded() gives them, each with a space on both sides.
using Spellings = std::string_view;

inline constexpr Spellings kCameraKeys = " cameramatrix intrinsicmatrix intrinsics intrinsic mtx k ";
inline constexpr Spellings kDistortionKeys =
    " distortioncoefficients distortioncoeffs distortion distcoeffs distcoeff distcoefs dist d ";

inline bool is_among(const std::string& name, Spellings spellings) {
  return spellings.find(' ' + name + ' ') != Spellings::npos;
}

struct Camera {
  std::string name;  ///< Empty if the camera's keys are at the file's top level
  Entries entries;   ///< The keys have the camera's name removed: M1 becomes a camera matrix key
};

/// Returns the camera called `name`. A camera is the top level itself; a key that holds its entries, such as
/// Kalibr's cam0; or the keys that share a number or a left/right tag, as OpenCV's M1 and D1 do. If `name` is
/// empty, the choice is the top level, or else the only camera.
Result<Camera> choose_camera(const Entries& top_level, const std::string& name);

}  // namespace hipcv::remap
