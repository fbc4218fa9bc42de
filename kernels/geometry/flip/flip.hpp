// The eight ways to flip and turn a frame by quarters. Samples move, plane by plane, and keep their values.
// The exception is the chroma of a turned 4:2:2 frame, where each pair of new neighbours is averaged.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::flip {

inline constexpr FormatList kFormats = kPlanewiseFormats;

/// Done in this order. A quarter turn clockwise transposes and reverses columns.
struct Params {
  bool transposes = false;
  bool reverses_columns = false;
  bool reverses_rows = false;

  bool operator==(const Params&) const = default;
};

/// Where a point of the input goes.
Matrix3 geometry(const Params& params, Size out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::flip
