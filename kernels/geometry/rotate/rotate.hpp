// Turns a frame about its centre, as it looks on screen: pixels that are not square keep their shape.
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

/// Whole quarter turns that expand and do not shift are flips, which move samples and turn the pixels' shape
/// too.
std::optional<flip::Params> as_flip(const Params& params);

Size output_size(const Params& params, Size in, double pixel_aspect);

/// Where a point of the input goes.
Matrix3 geometry(const Params& params, const Layout& in, Size out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::rotate
