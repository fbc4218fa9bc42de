// Gaussian blur. Weights are exp(-d² / 2σ²) over `size` pixels each way, scaled to sum to 1.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::gaussian {

inline constexpr double kMaxSigma = 64;
inline constexpr int kMaxSize = 385;

/// As in OpenCV, either `sigma` or `size` may be 0, and is then derived from the other.
struct Params : FilterBorderParams {
  double sigma = 1;
  int size = 0;
};

/// Returns how far the window extends from its centre, in pixels.
int reach_of(const Params& params);

Status check(const Params& params);
bool is_idle(const Params& params);

/// Plans the blur of one plane. Returns null if the plane would not change.
Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor);

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::gaussian
