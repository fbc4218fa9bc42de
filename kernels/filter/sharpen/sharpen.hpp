// An unsharp mask: amplifies each sample's difference from its Gaussian blur, rounded to an integer first.
#pragma once

#include "kernels/filter/gaussian/gaussian.hpp"

namespace hipcv::sharpen {

inline constexpr double kMaxAmount = 20;

struct Params : FilterBorderParams {
  double amount = 1;
  double sigma = 1;
  double threshold = 0;  ///< In 8-bit levels. A sample nearer than this to its blur is kept.
};

inline Status check(const Params& /*params*/) { return {}; }
bool is_idle(const Params& params);

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::sharpen
