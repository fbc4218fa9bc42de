#include <cmath>

#include "kernels/filter/combine/combine.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"

namespace hipcv::sharpen {

bool is_idle(const Params& params) {
  return params.amount == 0 || is_idle(gaussian::Params{params, params.sigma});
}

areas::PlannedFilter plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_plane = [&](const areas::PlaneSpec& plane) {
    const combine::Recipe recipe{combine::Operation::unsharp, static_cast<float>(params.amount),
                                 static_cast<int>(std::ceil(params.threshold * plane.level() - 1e-9))};
    return combine::with_filtered(gaussian::plan_plane({params, params.sigma}, plane, executor), recipe,
                                  plane, executor);
  };
  return areas::plan_planewise({areas::Scope::brightness, true, params}, layout, executor, plan_plane);
}

}  // namespace hipcv::sharpen
