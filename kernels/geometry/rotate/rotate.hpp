// Rotates a frame about its centre as it is displayed, so the pixel aspect ratio is taken into account.
// kernels/geometry/warp/warp.hpp defines the sampling.
#pragma once

#include <optional>

#include "kernels/geometry/flip/flip.hpp"
#include "kernels/geometry/warp/warp.hpp"

namespace hipcv::rotate {

inline constexpr FormatList kFormats = warp::kFormats;

struct Params : warp::Params {
  double angle = 0;    ///< In degrees, anticlockwise
  double shift_x = 0;  ///< In output pixels, after the turn
  double shift_y = 0;
  bool expand = false;  ///< The output is just large enough for the turned picture
};

/// Returns the equivalent flip, if the angle is a multiple of 90 degrees, with `expand` and no shift. A flip
/// only moves samples, so the pixel aspect ratio turns with the picture.
std::optional<flip::Params> as_flip(const Params& params);

Size output_size(const Params& params, Size in, double pixel_aspect);

/// Returns the matrix that maps input points to output points.
Matrix3 geometry(const Params& params, const Layout& in, Size out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::rotate
