#include "tests/reference/geometry/warp.hpp"

#include <algorithm>
#include <cmath>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

/// The row of a channel that lies under a row of pixels of the output.
int row_under(const Video& from, int span, int rows, int out_row, int origin, const std::string& rule) {
  if (!from.interlaced) {
    const int row = inside(out_row + origin, from.height, rule);
    return row < 0 ? -1 : row / span;
  }
  const int field = from.height == 1 ? 0 : out_row % 2;
  const int row =
      inside(out_row / 2 + static_cast<int>(std::floor(origin / 2.0)), (from.height + 1 - field) / 2, rule);
  if (row < 0) return -1;
  const int own = row / span * 2 + field;
  return own < rows ? own : std::max(own - 2, 0);
}

double tap_weight(const std::string& filter, double distance) {
  if (filter == "nearest") return distance >= -0.5 && distance < 0.5 ? 1 : 0;
  const double u = std::abs(distance);
  if (filter == "linear") return std::max(1 - u, 0.0);
  constexpr double kA = -0.75;
  if (u <= 1) return (kA + 2) * u * u * u - (kA + 3) * u * u + 1;
  return u < 2 ? kA * (u * u * u - 5 * u * u + 8 * u - 4) : 0;
}

double sample_at(const Channel& in, double x, double y, const std::string& filter, const std::string& rule,
                 double color) {
  if (!std::isfinite(x) || !std::isfinite(y)) return color;
  x = std::clamp(x, -1e9, 1e9);
  y = std::clamp(y, -1e9, 1e9);
  double sum = 0;
  for (int j = static_cast<int>(std::floor(y)) - 1; j <= y + 2; ++j) {
    const double down = tap_weight(filter, y - j);
    for (int i = static_cast<int>(std::floor(x)) - 1; i <= x + 2 && down != 0; ++i) {
      const int column = inside(i, in.width, rule);
      const int row = inside(j, in.height, rule);
      sum += down * tap_weight(filter, x - i) * (column < 0 || row < 0 ? color : in.at(column, row));
    }
  }
  return sum;
}

}  // namespace

Picture window(const Video& from, const Video& to, const Picture& picture, int x, int y,
               const Outside& outside) {
  const std::array color = color_samples(from, outside.argb);
  Picture sums = to.filled(0);
  for (int c = 0; c < to.channels(); ++c) {
    Channel counts = sums[c];
    const int span = to.span_y(c);
    for (int out_row = 0; out_row < to.height; ++out_row) {
      const int own_row = to.interlaced ? out_row / 2 / span * 2 + out_row % 2 : out_row / span;
      const int row = row_under(from, span, picture[c].height, out_row, y, outside.rule);
      for (int out_column = 0; out_column < to.width && own_row < counts.height; ++out_column) {
        const int column = inside(out_column + x, from.width, outside.rule);
        sums[c].at(out_column / to.span_x(c), own_row) +=
            row < 0 || column < 0 ? color[c] : picture[c].at(column / to.span_x(c), row);
        ++counts.at(out_column / to.span_x(c), own_row);
      }
    }
    for (std::size_t i = 0; i < counts.values.size(); ++i) sums[c].values[i] /= counts.values[i];
  }
  return sums;
}

Look through_matrix(const std::array<double, 9>& m) {
  return [m](double x, double y) {
    const double q = m[6] * x + m[7] * y + m[8];
    return std::array{(m[0] * x + m[1] * y + m[2]) / q, (m[3] * x + m[4] * y + m[5]) / q};
  };
}

Picture warp(const Video& from, const Video& to, const Picture& picture, const Look& look,
             const std::string& filter, const Outside& outside) {
  const std::array color = color_samples(from, outside.argb);
  Picture result = to.filled(0);
  for (int c = 0; c < to.channels(); ++c) {
    const int span_x = to.span_x(c);
    const int span_y = to.span_y(c);
    const double site_x = to.cosited_x ? 0 : (span_x - 1) / 2.0;
    const double site_y = to.cosited_y ? 0 : (span_y - 1) / 2.0;
    for (int y = 0; y < result[c].height; ++y) {
      for (int x = 0; x < result[c].width; ++x) {
        const auto [source_x, source_y] = look(x * span_x + site_x, y * span_y + site_y);
        result[c].at(x, y) = sample_at(picture[c], (source_x - site_x) / span_x, (source_y - site_y) / span_y,
                                       filter, outside.rule, color[c]);
      }
    }
  }
  return clipped(to, result);
}

}  // namespace reference
