// An edge-preserving blur. Each pixel in a disc has the weight exp(-d² / 2σs² - L² / 2σc²), where d is its
// distance from the centre and L is the sum of its absolute differences from the centre over the plane's
// channels. L includes alpha, but not padding.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::bilateral {

inline constexpr int kMaxDiameter = 31;
inline constexpr double kMaxSigma = 10000;

/// As in OpenCV, a sigma of 0 is taken as 1, and a diameter of 0 follows from `sigma_space`.
struct Params : FilterBorderParams {
  int diameter = 5;
  double sigma_color = 50;  ///< In 8-bit levels
  double sigma_space = 3;
};

Status check(const Params& params);
inline bool is_idle(const Params& params) { return params.diameter == 1; }

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::bilateral
