#include "kernels/filter/boxblur/recipe.hpp"

namespace hipcv::boxblur {

areas::PlannedPlane plan_plane(const Params& params, const areas::PlaneSpec& plane,
                               const Executor& executor) {
  HIPCV_TRY(check(params));
  Recipe recipe{plane.reach(params.size / 2)};
  if (recipe.area() == 1) return nullptr;
  recipe.inverse_area = 1.0F / static_cast<float>(recipe.area());
  recipe.middle = (plane.max_value + 1) / 2;
  return executor.stream != nullptr ? device_filter(recipe, plane, *executor.stream)
                                    : host_filter[executor.target](recipe, plane, executor);
}

areas::PlannedFilter plan(const Params& params, const Layout& layout, const Executor& executor) {
  return areas::plan_planewise(
      {.surroundings = params}, layout, executor,
      [&](const areas::PlaneSpec& plane) { return plan_plane(params, plane, executor); });
}

}  // namespace hipcv::boxblur
