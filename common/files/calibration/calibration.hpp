// A camera's calibration, and reading one from a file of OpenCV, ROS, Kalibr, Gyroflow or a script.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "common/geometry/geometry.hpp"
#include "common/result.hpp"

namespace hipcv::remap {

inline constexpr std::size_t kMaxCalibrationBytes = std::size_t{1} << 20;

struct Calibration {
  /// The matrix (fx, skew, cx; 0, fy, cy; 0, 0, 1), with fx and fy above 0. Pixel centres are at integers.
  Matrix3 camera;
  /// The distortion coefficients in OpenCV's order, with zeros for those that the file lacks.
  /// Pinhole: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau x, tau y. Fisheye: k1, k2, k3, k4.
  std::array<double, 14> distortion{};
  /// The size of the calibration images, if the file gives it.
  std::optional<Size> size;
  /// Whether the file says that the lens is a fisheye.
  bool fisheye = false;
};

/// Reads a calibration file. Keys match regardless of case, underscores, hyphens and spaces. Unknown keys,
/// such as ROS's rectification and projection matrices, are ignored. cameras.hpp explains `camera`.
Result<Calibration> read_calibration(const std::string& path, const std::string& camera = "");

}  // namespace hipcv::remap
