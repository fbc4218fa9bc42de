// The eight flips and quarter turns of a frame. Samples move, plane by plane, and keep their values, except
// in the chroma of a transposed 4:2:2 frame, where samples that become horizontal pairs are averaged.
// Fields cannot be transposed, so an interlaced frame's two are first blended.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::flip {

inline constexpr FormatList kFormats = kPlanewiseFormats;

/// The operations apply in the order listed. A quarter turn clockwise transposes and reverses columns.
struct Params {
  bool transposes = false;
  bool reverses_columns = false;
  bool reverses_rows = false;

  bool operator==(const Params&) const = default;
};

/// Returns the matrix that maps input points to output points.
Matrix3 geometry(const Params& params, Size out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::flip
