#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/color/grade/grade.hpp"
#include "kernels/color/recolor/recolor.hpp"

namespace hipcv::grade {
namespace {

Status check_list(const char* name, const std::vector<double>& list, std::size_t count, const char* meaning) {
  if (!list.empty() && list.size() != count) {
    return fail(name, " has ", list.size(), " numbers, but needs ", count, ": ", meaning);
  }
  if (std::ranges::all_of(list, [](double number) { return std::abs(number) <= kMaxFactor; })) return {};
  return fail(name, " holds something that is not a number from ", -kMaxFactor, " to ", kMaxFactor);
}

/// Rescales a matrix for RGB from 0 to 255 into one for RGB from 0 to 1.
ColorMatrix from_levels(ColorMatrix matrix) {
  for (auto& row : matrix.rows) row[3] /= 255;
  return matrix;
}

ColorMatrix matrix_of(const Linear& params) {
  ColorMatrix matrix;
  for (int c = 0; c < 3; ++c) {
    matrix.rows[c][c] = params.gain * (params.channel_gain.empty() ? 1 : params.channel_gain[c]);
    matrix.rows[c][3] = params.offset + (params.channel_offset.empty() ? 0 : params.channel_offset[c]);
  }
  return matrix;
}

ColorMatrix rgb_part_of(const Balance& params) {
  ColorMatrix warming = recolor::kSameColors;
  warming.rows[0][3] = params.temperature;
  warming.rows[2][3] = -params.temperature;
  ColorMatrix own = recolor::kSameColors;
  for (std::size_t i = 0; i < params.matrix.size(); ++i) own.rows[i / 4][i % 4] = params.matrix[i];
  return own * warming;
}

ColorMatrix yuv_part_of(const Balance& params) {
  const double cos = params.saturation * std::cos(std::numbers::pi * params.hue);
  const double sin = params.saturation * std::sin(std::numbers::pi * params.hue);
  return {{{{params.contrast, 0, 0, 16 * (1 - params.contrast) + 255 * params.brightness},
            {0, cos, sin, 128 * (1 - cos - sin)},
            {0, -sin, cos, 128 * (1 - cos + sin)}}}};
}

bool changes_nothing(const ColorMatrix& matrix) { return matrix.rows == recolor::kSameColors.rows; }

}  // namespace

Status check(const Linear& params) {
  HIPCV_TRY(check_list("channel-gain", params.channel_gain, 3, "R, G and B"));
  return check_list("channel-offset", params.channel_offset, 3, "R, G and B");
}

bool is_idle(const Linear& params) { return changes_nothing(matrix_of(params)); }

PlannedRoi plan(const Linear& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  return recolor::plan({from_levels(matrix_of(params))}, layout, executor);
}

Status check(const Balance& params) {
  return check_list("matrix", params.matrix, 12, "three factors and an offset for each of R, G and B");
}

bool is_idle(const Balance& params) {
  return changes_nothing(rgb_part_of(params)) && changes_nothing(yuv_part_of(params));
}

PlannedRoi plan(const Balance& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const Layout rgb{Format::rgb};
  const Layout yuv{Format::y444, 0, 0, layout.matrix, Range::limited};
  const ColorMatrix on_rgb = rgb_part_of(params);
  const ColorMatrix all =
      on_rgb * color_conversion(yuv, rgb) * yuv_part_of(params) * color_conversion(rgb, yuv);
  return recolor::plan({from_levels(all), !changes_nothing(on_rgb)}, layout, executor);
}

}  // namespace hipcv::grade
