// Lens correction, with the pinhole and fisheye models of OpenCV.
//
// An output pixel goes through the inverse of the output's camera matrix to a ray, through the distortion,
// and through the calibration's focal lengths and principal point to the source. As in
// initUndistortRectifyMap, that last step leaves out the skew.
#pragma once

#include <cstdint>

#include "common/files/calibration/calibration.hpp"
#include "common/result.hpp"
#include "kernels/geometry/warp/position_map.hpp"

namespace hipcv::remap {

/// `automatic` is fisheye if the calibration says so, and otherwise pinhole.
enum class Model : std::uint8_t { automatic, pinhole, fisheye };

/// The mapping from an output pixel to its source position. A "ray" is the point where a direction meets the
/// plane at distance 1 from the lens.
struct Undistortion {
  Matrix3 to_ray;  ///< Maps an output pixel to its ray. It is upper triangular, and its last element is 1.
  bool is_fisheye = false;
  decltype(Calibration::distortion) distortion{};
  Matrix3 tilt;  ///< Projects a pinhole lens's distorted ray on to the sensor.
  Matrix3 camera;
};

/// Checks that `alpha` is -1, or from 0 to 1.
Status check_alpha(double alpha);

/// The source and the output are both of size `frame`, to which the calibration is rescaled.
///
/// `alpha` chooses the output's camera matrix. -1 keeps the calibration's. From 0 (no empty margins) to 1
/// (the widest view) it is that of getOptimalNewCameraMatrix, or for a fisheye the `balance` of
/// estimateNewCameraMatrixForUndistortRectify.
Result<Undistortion> undistortion(const Calibration& calibration, Model model, double alpha, Size frame);

/// fill_fisheye and fill_pinhole compute the source positions of one tile.
inline simd::Dispatch<void(const Undistortion& lens, const warp::TileSites& sites, warp::TilePositions& tile)>
    fill_fisheye, fill_pinhole;

warp::TileMapping mapping_of(const Undistortion& lens, simd::Target target = simd::best_target());

}  // namespace hipcv::remap
