#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/median/recipe.hpp"

namespace hipcv::median {

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  if (params.size > kMaxDeepSize && layout.info().depth > 8) {
    return fail("size is ", params.size, ", but ", layout.info().name,
                " has more than 8 bits, and so its limit is ", kMaxDeepSize);
  }
  const PlannedRoi filter =
      plan_planewise({.surroundings = params}, layout, executor, [&](const PlaneSpec& plane) -> Planned {
        const Size reach = plane.reach(params.size / 2);
        if (reach == Size{}) return nullptr;
        return plan_backend(executor, host_stage, device_kernel, reach, plane);
      });
  return alpha::on_filled_input(filter, layout, params.size - 1, params.border, executor);
}

}  // namespace hipcv::median
