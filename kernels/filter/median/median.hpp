// A median filter over a square window. Each channel is filtered separately.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::median {

inline constexpr int kMaxSize = 31;
inline constexpr int kMaxDeepSize = 5;

struct Params : FilterBorderParams {
  int size = 3;
};

inline Status check(const Params& params) { return check_odd("size", params.size); }
inline bool is_idle(const Params& params) { return params.size == 1; }

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::median
