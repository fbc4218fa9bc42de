// Each sample above a level becomes its negative: black + white - s, or black if that is less.
// It is exact, and can work in place.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::solarize {

struct Params {
  double level = 127;  ///< From 0 at black to 255 at white
};

inline Status check(const Params& /*params*/) { return {}; }
inline bool is_idle(const Params& /*params*/) { return false; }

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

/// What both back ends follow for one plane. Its numbers are samples as they are stored.
struct Recipe {
  int last_unchanged;
  int black;
  int white;
  std::uint32_t kept_bits;  ///< Alpha's

  constexpr int operator()(int sample) const {
    return sample > last_unchanged ? white - std::min(sample, white) + black : sample;
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::solarize
