#include "kernels/color/solarize/solarize.hpp"

namespace hipcv::solarize {

areas::PlannedFilter plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_plane = [&](const areas::PlaneSpec& plane) {
    const int first_changed =
        plane.black + static_cast<int>(params.level * (plane.white - plane.black) / 255) + 1;
    const int shift = plane.low_padding;
    const Recipe recipe{(first_changed << shift) - 1, plane.black << shift, plane.white << shift,
                        plane.kept_bits()};
    return executor.stream != nullptr ? device_filter(recipe, plane, *executor.stream)
                                      : host_filter[executor.target](recipe, plane, executor);
  };
  return areas::plan_planewise({.scope = areas::Scope::brightness, .mixes_rows = false}, layout, executor,
                               plan_plane);
}

}  // namespace hipcv::solarize
