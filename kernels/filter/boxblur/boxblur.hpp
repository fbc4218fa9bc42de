// The mean of a square of pixels.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::boxblur {

inline constexpr int kMaxSize = 255;

struct Params : FilterBorderParams {
  int size = 3;
};

inline Status check(const Params& params) { return check_odd("size", params.size); }
inline bool is_idle(const Params& params) { return params.size == 1; }

/// Plans the blur of one plane. Returns null if the plane would not change.
Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor);

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::boxblur
