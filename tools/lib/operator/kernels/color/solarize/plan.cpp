#include "kernels/color/solarize/solarize.hpp"

namespace hipcv::solarize {

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_plane = [&](const PlaneSpec& plane) {
    const int first_changed =
        plane.black + static_cast<int>(params.level * (plane.white - plane.black) / 255) + 1;
    const int shift = plane.low_padding;
    const Recipe recipe{(first_changed << shift) - 1, plane.black << shift, plane.white << shift,
                        plane.kept_bits()};
    return plan_backend(executor, host_stage, device_kernel, recipe, plane);
  };
  return plan_planewise({.scope = Scope::brightness, .mixes_rows = false}, layout, executor, plan_plane);
}

}  // namespace hipcv::solarize
