#include "kernels/filter/median/recipe.hpp"

namespace hipcv::median {

areas::PlannedFilter plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  if (params.size > kMaxDeepSize && layout.info().depth > 8) {
    return fail("size is ", params.size, ", but ", layout.info().name,
                " has more than 8 bits, and so its limit is ", kMaxDeepSize);
  }
  return areas::plan_planewise(
      {.surroundings = params}, layout, executor, [&](const areas::PlaneSpec& plane) -> areas::PlannedPlane {
        const Size reach = plane.reach(params.size / 2);
        if (reach == Size{}) return nullptr;
        return executor.stream != nullptr ? device_filter(reach, plane, *executor.stream)
                                          : host_filter[executor.target](reach, plane, executor);
      });
}

}  // namespace hipcv::median
