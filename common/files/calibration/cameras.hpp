// Finds the cameras that a calibration file describes, and chooses one.
#pragma once

#include <string_view>

#include "common/files/calibration/document.hpp"

namespace hipcv::remap {

/// Folded spellings of one name, each between spaces.
using Spellings = std::string_view;

inline constexpr Spellings kCameraKeys = " cameramatrix intrinsicmatrix intrinsics intrinsic mtx k ";
inline constexpr Spellings kDistortionKeys =
    " distortioncoefficients distortioncoeffs distortion distcoeffs distcoeff distcoefs dist d ";

inline bool is_among(const std::string& name, Spellings spellings) {
  return spellings.find(' ' + name + ' ') != Spellings::npos;
}

struct Camera {
  std::string name;  ///< It is empty for a camera whose keys are the top level's.
  Entries entries;   ///< Their keys do not include the camera's name: that of M1 is a camera matrix's.
};

/// A camera is the top level itself; or a key that holds its entries, such as Kalibr's cam0; or a number or a
/// side that is joined to its keys, as in OpenCV's M1 and D1. With no `name`, the choice is the top level, or
/// else the only camera.
Result<Camera> choose_camera(const Entries& top_level, const std::string& name);

}  // namespace hipcv::remap
