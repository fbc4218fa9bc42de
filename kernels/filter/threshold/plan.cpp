#include <cmath>

#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/threshold/threshold.hpp"

namespace hipcv::threshold {
namespace {

combine::Recipe choice_for(const Params& params, const PlaneSpec& plane) {
  using combine::Outcome;
  const Outcome black{Outcome::Kind::constant, plane.black};
  const Outcome bright{Outcome::Kind::constant,
                       plane.black + static_cast<int>(std::lrint(params.max_value * plane.level()))};
  const Outcome itself{Outcome::Kind::sample};
  const Outcome limit{Outcome::Kind::limit};
  const std::array<std::array<Outcome, 2>, 5> outcomes{
      {{bright, black}, {black, bright}, {limit, itself}, {itself, black}, {black, itself}}};
  const auto [above, below] = outcomes[static_cast<int>(params.type)];
  const double bias = params.method == Method::fixed ? plane.black + params.threshold * plane.level()
                                                     : -params.offset * plane.level();
  return {.operation = combine::Operation::choice,
          .bias = static_cast<int>(std::floor(bias + 1e-9)),
          .above = above,
          .below = below};
}

/// On a GPU a lookup table is faster than a comparison for 8-bit samples. On the host it is slower.
Planned plan_fixed(const combine::Recipe& choice, const PlaneSpec& plane, const Executor& executor) {
  if (executor.stream != nullptr && !plane.is_deep()) {
    const auto curve = [&](const PlaneSpec& /*plane*/, int /*component*/, int value) {
      return (value > choice.bias ? choice.above : choice.below).of(value, choice.bias);
    };
    return curves::plan_plane(curve, plane, executor);
  }
  return combine::plan(choice, plane, executor);
}

Planned plan_plane(const Params& params, const PlaneSpec& plane, const Executor& executor) {
  const combine::Recipe choice = choice_for(params, plane);
  if (params.method == Method::fixed) return plan_fixed(choice, plane, executor);
  if (params.method == Method::otsu) return histogram::plan_otsu(choice, plane, executor);
  const Planned mean = params.method == Method::mean
                           ? boxblur::plan_plane({params, params.size}, plane, executor)
                           : gaussian::plan_plane({params, 0, params.size}, plane, executor);
  return join(nullptr, mean, combine::plan(choice, plane, executor), executor);
}

}  // namespace

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const PlannedRoi filter =
      plan_planewise({Scope::to_gray, !can_work_in_place(params), params}, layout, executor,
                     [&](const PlaneSpec& plane) { return plan_plane(params, plane, executor); });
  return alpha::on_filled_input(filter, layout, can_work_in_place(params) ? 0 : params.size / 2,
                                params.border, executor);
}

}  // namespace hipcv::threshold
