#include <cmath>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/combine/combine.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"

namespace hipcv::sharpen {

bool is_idle(const Params& params) {
  return params.amount == 0 || is_idle(gaussian::Params{params, params.sigma});
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_plane = [&](const PlaneSpec& plane) {
    const combine::Recipe recipe{combine::Operation::unsharp, static_cast<float>(params.amount),
                                 static_cast<int>(std::ceil(params.threshold * plane.level() - 1e-9))};
    return join(nullptr, gaussian::plan_plane({params, params.sigma}, plane, executor),
                combine::plan(recipe, plane, executor), executor);
  };
  const PlannedRoi filter = plan_planewise({Scope::brightness, true, params}, layout, executor, plan_plane);
  return alpha::on_filled_input(filter, layout, gaussian::reach_of({params, params.sigma}), params.border,
                                executor);
}

}  // namespace hipcv::sharpen
