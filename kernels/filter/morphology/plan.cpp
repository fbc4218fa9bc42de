#include <cmath>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/combine/combine.hpp"
#include "kernels/filter/morphology/recipe.hpp"

namespace hipcv::morphology {
namespace {

/// Returns how many pixels the shape's row `dy` extends to each side of the centre.
int half_width(Shape shape, int reach, int dy) {
  if (shape == Shape::rect || dy == 0) return reach;
  return shape == Shape::cross ? 0 : static_cast<int>(std::lrint(std::sqrt(reach * reach - dy * dy)));
}

Recipe recipe_for(Shape shape, int reach, bool dilates) {
  const auto last_row_of = [&](int width) {
    int dy = 0;
    while (dy < reach && half_width(shape, reach, dy + 1) >= width) ++dy;
    return dy;
  };
  Recipe recipe{dilates, reach, last_row_of(reach)};
  int rows = recipe.first_reach;
  int grown = 0;  // The half-width that the most recently added rows have so far
  for (int left = reach; left > 0 || recipe.step_count == 0;) {
    const int next_width = rows < reach ? half_width(shape, reach, rows + 1) : 0;
    const int pairs = left - next_width > 2 * grown + 1 ? 2 : 1;
    const int spacing = std::min(2 * grown + 1, (left - next_width) / pairs);
    left -= pairs * spacing;
    grown = left == next_width ? 0 : grown + pairs * spacing;
    rows = last_row_of(left);
    recipe.steps[recipe.step_count++] = {spacing, pairs, rows};
  }
  return recipe;
}

/// Plans all the iterations of one erosion or dilation.
Planned plan_iterations(const Params& params, bool dilates, const PlaneSpec& plane,
                        const Executor& executor) {
  // Repeated passes with a square equal one pass with a larger square.
  const int most = params.shape == Shape::rect ? kMaxSize / 2 : params.size / 2;
  Planned chain = nullptr;
  int left = params.size / 2 * params.iterations;
  do {
    const Recipe recipe = recipe_for(params.shape, std::min(most, left), dilates);
    chain = then(chain, plan_backend(executor, host_stage, device_kernel, recipe, plane), executor);
    left -= recipe.reach;
  } while (left > 0);
  return chain;
}

Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor) {
  const auto eroded = [&] { return plan_iterations(params, false, plane, executor); };
  const auto dilated = [&] { return plan_iterations(params, true, plane, executor); };
  const auto difference = [&](const Planned& a, const Planned& b) {
    return join(a, b, combine::plan({combine::Operation::difference}, plane, executor), executor);
  };
  switch (params.operation) {
    case Operation::erode: return eroded();
    case Operation::dilate: return dilated();
    case Operation::open: return then(eroded(), dilated(), executor);
    case Operation::close: return then(dilated(), eroded(), executor);
    case Operation::gradient: return difference(dilated(), eroded());
    case Operation::tophat: return difference(nullptr, then(eroded(), dilated(), executor));
    default: return difference(then(dilated(), eroded(), executor), nullptr);
  }
}

}  // namespace

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const Scope scope = params.operation < Operation::gradient ? Scope::brightness : Scope::to_gray;
  const PlannedRoi filter =
      plan_planewise({scope, true, params}, layout, executor,
                     [&](const PlaneSpec& plane) { return plan_plane(params, plane, executor); });
  const int passes = params.operation <= Operation::dilate || params.operation == Operation::gradient ? 1 : 2;
  return alpha::on_filled_input(filter, layout, passes * params.iterations * (params.size / 2), params.border,
                                executor);
}

}  // namespace hipcv::morphology
