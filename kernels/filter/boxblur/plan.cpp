#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/boxblur/recipe.hpp"

namespace hipcv::boxblur {

Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor) {
  HIPCV_TRY(check(params));
  Recipe recipe{plane.reach(params.size / 2)};
  if (recipe.area() == 1) return nullptr;
  recipe.inverse_area = 1.0F / static_cast<float>(recipe.area());
  recipe.middle = (plane.max_value + 1) / 2;
  return plan_backend(executor, host_stage, device_kernel, recipe, plane);
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_for = [=](const Layout& any) {
    return plan_planewise({.surroundings = params}, any, executor,
                          [&](const PlaneSpec& plane) { return plan_plane(params, plane, executor); });
  };
  return alpha::weighted(plan_for, layout, executor);
}

}  // namespace hipcv::boxblur
