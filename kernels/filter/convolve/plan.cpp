#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/convolve/recipe.hpp"

namespace hipcv::convolve {
namespace {

using Weights = std::vector<double>;

struct Formula {
  std::vector<Weights> kernels;
  int width;
  Response response;
  double scale;
  double offset = 0;
};

bool is_integer(const Weights& kernel) {
  return std::ranges::all_of(kernel, [](double weight) { return weight == std::floor(weight); });
}

/// The greater of the sums of the positive and of the negative weights.
double max_signed_sum(const Weights& kernel) {
  double rise = 0;
  double fall = 0;
  for (const double weight : kernel) (weight > 0 ? rise : fall) += std::abs(weight);
  return std::max(rise, fall);
}

/// Picks the precision for 8-bit planes, and may scale and round the weights to integers. It checks only the
/// first kernel: a second occurs only in edge detection, where both are integer and have the same
/// max_signed_sum().
Precision fit_to_bytes(Formula& formula) {
  constexpr double kMostSwing = 32000;
  constexpr double kMostError = 0.25;  // In 8-bit levels, for the worst-case input
  Weights& kernel = formula.kernels.front();
  const double swing = max_signed_sum(kernel);
  if (is_integer(kernel) && swing <= (formula.response == Response::magnitude ? 16 : 127)) {
    return Precision::narrow;
  }
  if (is_integer(kernel) && swing <= kMostSwing) return Precision::integer;
  const double unit = swing / kMostSwing;
  Weights whole;
  Weights errors;
  double exact = 0;  // Rounding the running sum, not each weight, keeps flat areas right.
  for (const double weight : kernel) {
    const double before = std::round(exact);
    exact += weight / unit;
    errors.push_back(whole.emplace_back(std::round(exact) - before) * unit - weight);
  }
  if (!(255 * max_signed_sum(errors) * std::abs(formula.scale) <= kMostError)) return Precision::floats;
  kernel = whole;
  formula.scale *= unit;
  return Precision::integer;
}

Recipe recipe_for(Formula formula, const PlaneSpec& plane) {
  const Weights& first = formula.kernels.front();
  Recipe recipe;
  recipe.reach = {formula.width / 2, static_cast<int>(first.size()) / formula.width / 2};
  recipe.precision = plane.is_deep() ? Precision::floats : fit_to_bytes(formula);
  int count = 0;
  for (std::size_t k = 0; k < formula.kernels.size(); ++k) {
    for (int i = 0; i < std::ssize(first); ++i) {
      if (formula.kernels[k][i] == 0) continue;
      recipe.taps[count++] = {static_cast<std::int16_t>(i % formula.width - recipe.reach.width),
                              static_cast<std::int16_t>(i / formula.width - recipe.reach.height),
                              static_cast<float>(formula.kernels[k][i])};
    }
    if (recipe.precision == Precision::narrow) count = round_up(count, 2);
    recipe.starts[k + 1] = count;
  }
  const double gain = formula.scale * std::accumulate(first.begin(), first.end(), 0.0);
  recipe.response = formula.response;
  recipe.scale = static_cast<float>(formula.scale);
  recipe.offset = static_cast<float>(plane.black * (1 - gain) + formula.offset * plane.level());
  recipe.black = static_cast<float>(plane.black);
  recipe.white = static_cast<float>(plane.white);
  return recipe;
}

PlannedRoi plan_formula(const Formula& formula, const BorderParams& surroundings, const Layout& layout,
                        const Executor& executor) {
  const Scope scope = formula.response == Response::sum ? Scope::brightness : Scope::to_gray;
  const PlannedRoi filter =
      plan_planewise({scope, true, surroundings}, layout, executor, [&](const PlaneSpec& plane) {
        const Recipe recipe = recipe_for(formula, plane);
        return plan_backend(executor, host_stage, device_kernel, recipe, plane);
      });
  const int height = static_cast<int>(formula.kernels[0].size()) / formula.width;
  return alpha::on_filled_input(filter, layout, std::max(formula.width, height) / 2, surroundings.border,
                                executor);
}

int width_of(const Params& params) {
  return params.kernel_width != 0 ? params.kernel_width
                                  : static_cast<int>(std::lrint(std::sqrt(params.kernel.size())));
}

Weights emboss_kernel(int size) {
  const int last = size - 1;
  Weights kernel(size * size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) kernel[y * size + x] = last - x - y;
  }
  // The kernel is a ramp, except on the main diagonal. That falls by one per step to 1 at the centre, and
  // then continues from -2.
  const int reach = size / 2;
  for (int i = 0; i < size; ++i) kernel[i * size + i] = i <= reach ? reach + 1 - i : reach - 1 - i;
  return kernel;
}

/// Returns a derivative filter of this order, widened to `size` taps by binomial smoothing.
Weights derivative(int order, int size) {
  Weights taps{1};
  for (int step = 1; step < size; ++step) {
    taps.push_back(0);
    for (int i = step; i >= 0; --i) {
      taps[i] = (i > 0 ? taps[i - 1] : 0) + (step <= order ? -taps[i] : taps[i]);
    }
  }
  return taps;
}

Weights outer_product(const Weights& down, const Weights& across) {
  Weights kernel;
  for (const double row : down) {
    for (const double column : across) kernel.push_back(row * column);
  }
  return kernel;
}

}  // namespace

Status check(const Params& params) {
  const int count = static_cast<int>(params.kernel.size());
  if (count == 0) return {};
  if (!std::ranges::all_of(params.kernel, [](double weight) { return std::abs(weight) <= kMaxFactor; })) {
    return fail("kernel holds something that is not a number from -1000000 to 1000000");
  }
  const int width = width_of(params);
  if (params.kernel_width == 0 && width * width != count) {
    return fail("kernel has ", count, " numbers, which make no square; set kernel-width");
  }
  if (count % width != 0) {
    return fail("kernel has ", count, " numbers, which do not fill rows of kernel-width ", width);
  }
  if (std::max(width, count / width) > kMaxSide) {
    return fail("kernel is ", width, "x", count / width, ", and the limit is ", kMaxSide, "x", kMaxSide);
  }
  HIPCV_TRY(check_odd("the kernel's width", width));
  return check_odd("the kernel's height", count / width);
}

bool is_idle(const Params& params) {
  const Weights& kernel = params.kernel;
  const bool only_centre = std::ranges::count(kernel, 0.0) + 1 == std::ssize(kernel);
  const double gain = kernel.empty() ? 1 : only_centre ? kernel[kernel.size() / 2] : 0;
  return gain * params.scale == 1 && params.offset == 0;
}

PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  Formula formula{{params.kernel}, width_of(params), Response::sum, params.scale, params.offset};
  if (params.kernel.empty()) {
    formula.kernels = {{1}};
    formula.width = 1;
  }
  return plan_formula(formula, params, layout, executor);
}

PlannedRoi plan(const Emboss& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  return plan_formula({{emboss_kernel(params.size)}, params.size, Response::sum, params.strength}, params,
                      layout, executor);
}

Status check(const Edges& params) {
  if (params.method == Edges::Method::scharr && params.size != 3) {
    return fail("size is ", params.size, ", but method=scharr has only size 3");
  }
  return check_odd("size", params.size);
}

PlannedRoi plan(const Edges& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const bool is_second = params.method == Edges::Method::laplacian;
  const Weights smooth =
      params.method == Edges::Method::scharr ? Weights{3, 10, 3} : derivative(0, params.size);
  const Weights slope = derivative(is_second ? 2 : 1, params.size);
  const Weights along_x = outer_product(smooth, slope);
  const Weights along_y = outer_product(slope, smooth);
  Formula formula{{params.direction == Edges::Direction::y ? along_y : along_x},
                  params.size,
                  Response::absolute,
                  params.scale};
  if (params.direction == Edges::Direction::magnitude && is_second) {
    std::ranges::transform(along_x, along_y, formula.kernels[0].begin(), std::plus());
  } else if (params.direction == Edges::Direction::magnitude) {
    formula.kernels.push_back(along_y);
    formula.response = Response::magnitude;
  }
  return plan_formula(formula, params, layout, executor);
}

}  // namespace hipcv::convolve
