#include "tests/reference/draw/strokes.hpp"

#include <algorithm>
#include <cmath>

namespace reference {

Picture draw_stroke(const Video& video, const Picture& picture, const Stroke& stroke) {
  const double dx = stroke.x2 - stroke.x1;
  const double dy = stroke.y2 - stroke.y1;
  const auto coverage = [&](int column, int row) {
    const double x = column + 0.5 - stroke.x1;
    const double y = row + 0.5 - stroke.y1;
    const double nearest =
        dx == 0 && dy == 0 ? 0 : std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    const double outside = std::hypot(x - nearest * dx, y - nearest * dy) - std::max(stroke.width, 1.0) / 2;
    return std::clamp(0.5 - outside, 0.0, 1.0) * std::min(stroke.width, 1.0);
  };
  return paint(video, picture, stroke.color, mean_over_pixels(video, coverage));
}

bool StretchedMask::holds_pixel(int column, int row) const {
  return column + 0.5 >= x && column + 0.5 < x + width && row + 0.5 >= y && row + 0.5 < y + height;
}

double StretchedMask::at_sample(const Video& video, int channel, int column, int row) const {
  const std::vector pixels = video.pixels_of(channel, column, row);
  const double centre_x = (column + 0.5) * video.span_x(channel);
  const double centre_y = (pixels.front().second + pixels.back().second + 1) / 2.0;
  const double u = std::clamp((centre_x - x) / width * values.width - 0.5, 0.0, values.width - 1.0);
  const double v = std::clamp((centre_y - y) / height * values.height - 0.5, 0.0, values.height - 1.0);
  double sum = 0;
  for (int j = static_cast<int>(v); j <= std::ceil(v); ++j) {
    for (int i = static_cast<int>(u); i <= std::ceil(u); ++i) {
      sum += values.at(i, j) * (1 - std::abs(u - i)) * (1 - std::abs(v - j));
    }
  }
  return sum / 255;
}

Picture draw_tint(const Video& video, const Picture& picture, const StretchedMask& mask,
                  std::uint32_t color) {
  const SampleCoverage inside = mean_over_pixels(video, [&](int x, int y) { return mask.holds_pixel(x, y); });
  return paint(video, picture, color, [&](int channel, int x, int y) {
    return inside(channel, x, y) * mask.at_sample(video, channel, x, y);
  });
}

}  // namespace reference
