#include <cmath>
#include <numbers>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/bilateral/recipe.hpp"

namespace hipcv::bilateral {
namespace {

double or_one(double sigma) { return sigma > 0 ? sigma : 1; }

int radius_of(const Params& params) {
  if (params.diameter > 0) return params.diameter / 2;
  return std::max(static_cast<int>(std::lrint(1.5 * or_one(params.sigma_space))), 1);
}

float power_at(double distance, double sigma) {
  const double power = -0.5 * std::numbers::log2e * (distance / sigma) * (distance / sigma);
  return static_cast<float>(std::max<double>(power, kLeastPower));
}

Recipe recipe_for(const Params& params, const PlaneSpec& plane) {
  const int radius = radius_of(params);
  const auto [shift_x, shift_y] = plane.subsampling;
  Recipe recipe{plane.reach(radius)};
  for (int row = 0; row <= 2 * recipe.reach.height; ++row) {
    const int dy = (row - recipe.reach.height) * (1 << shift_y);
    recipe.half_widths[row] = static_cast<int>(std::sqrt(radius * radius - dy * dy)) >> shift_x;
    recipe.down[row] = power_at(dy, or_one(params.sigma_space));
  }
  for (int column = 0; column <= 2 * recipe.reach.width; ++column) {
    recipe.across[column] =
        power_at((column - recipe.reach.width) * (1 << shift_x), or_one(params.sigma_space));
  }
  recipe.color = power_at(1, or_one(params.sigma_color) * plane.level());
  return recipe;
}

}  // namespace

Status check(const Params& params) {
  if (radius_of(params) > kMaxDiameter / 2) {
    return fail("diameter=0 with sigma-space=", params.sigma_space, " makes a diameter of ",
                2 * radius_of(params) + 1, ", and the limit is ", kMaxDiameter);
  }
  return params.diameter == 0 ? Status() : check_odd("diameter", params.diameter);
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const PlannedRoi filter =
      plan_planewise({.surroundings = params}, layout, executor, [&](const PlaneSpec& plane) -> Planned {
        const Recipe recipe = recipe_for(params, plane);
        if (recipe.reach == Size{}) return nullptr;
        return plan_backend(executor, host_stage, device_kernel, recipe, plane);
      });
  return alpha::on_filled_input(filter, layout, 2 * radius_of(params), params.border, executor);
}

}  // namespace hipcv::bilateral
