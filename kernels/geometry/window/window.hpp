// Cuts a window from a frame. This crops where the window is inside, and adds a border where it is outside.
//
// out(x, y) = in(x + params.x, y + params.y), through the border rule. That is exact for full-size planes.
// A chroma sample is the rounded mean of the chroma under each of its pixels, which is one sample at an even
// origin. Interlaced frames go field by field, with params.y rounded down to even.
#pragma once

#include "common/exec/kernel.hpp"
#include "common/image/border.hpp"

namespace hipcv::window {

inline constexpr FormatList kFormats = kPlanewiseFormats;

struct Params : BorderParams {
  int x = 0;  ///< Within kMaxFrameSide of 0
  int y = 0;
};

/// Returns the matrix that maps input points to output points.
Matrix3 geometry(const Params& params, const Layout& in);

/// The window has the size of `out`.
Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::window
