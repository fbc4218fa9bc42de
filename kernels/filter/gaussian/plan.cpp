#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/gaussian/recipe.hpp"

namespace hipcv::gaussian {
namespace {

double sigma_of(const Params& params) {
  return params.sigma > 0 ? params.sigma : 0.3 * (reach_of(params) - 1) + 0.8;
}

Axis axis_of(int reach, double sigma) {
  std::vector<double> weights(reach + 1, 0.5);
  for (int i = 1; i <= reach; ++i) weights[i] = std::exp(-0.5 * (i / sigma) * (i / sigma));
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0);
  Axis axis{reach};
  double exact = 0;
  long given = 0;
  for (int i = reach; i >= 0; --i) {
    axis.weights[i] = static_cast<float>(weights[i] / total);
    exact += weights[i] / total * 32768;  // Rounding the running sum keeps the total weight.
    const long weight = std::min(std::lrint(exact) - given, 16383L);
    if (i <= kMaxShortReach) axis.short_weights[i] = static_cast<std::uint16_t>(4 * weight);
    given += weight;
  }
  return axis;
}

}  // namespace

int reach_of(const Params& params) {
  return (params.size != 0 ? params.size : static_cast<int>(std::lrint(6 * params.sigma + 1))) / 2;
}

Status check(const Params& params) { return params.size == 0 ? Status() : check_odd("size", params.size); }

bool is_idle(const Params& params) { return reach_of(params) == 0; }

Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor) {
  HIPCV_TRY(check(params));
  const Size reach = plane.reach(reach_of(params));
  if (reach == Size{}) return nullptr;
  const Recipe recipe{axis_of(reach.height, std::ldexp(sigma_of(params), -plane.subsampling.shift_y)),
                      axis_of(reach.width, std::ldexp(sigma_of(params), -plane.subsampling.shift_x)),
                      !plane.is_deep() && reach.height <= kMaxShortReach};
  return plan_backend(executor, host_stage, device_kernel, recipe, plane);
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  const auto plan_for = [=](const Layout& any) {
    return plan_planewise({.surroundings = params}, any, executor,
                          [&](const PlaneSpec& plane) { return plan_plane(params, plane, executor); });
  };
  return alpha::weighted(plan_for, layout, executor);
}

}  // namespace hipcv::gaussian
