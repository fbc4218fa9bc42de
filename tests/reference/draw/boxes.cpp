#include "tests/reference/draw/boxes.hpp"

#include <algorithm>
#include <cmath>

#include "tests/reference/color.hpp"

namespace reference {

Picture paint(const Video& video, const Picture& below, std::uint32_t argb, const SampleCoverage& coverage) {
  const std::array color = color_samples(video, argb | 0xff000000);
  const bool has_alpha = video.has_alpha();
  Picture result = below;
  for (int c = 0; c < std::ssize(below); ++c) {
    for (int y = 0; y < below[c].height; ++y) {
      for (int x = 0; x < below[c].width; ++x) {
        const double front = (argb >> 24) / 255.0 * coverage(c, x, y);
        if (front == 0) continue;
        const double back = has_alpha && c != 3 ? below[3].at(x, y) / 255 : 1;
        result[c].at(x, y) =
            (color[c] * front + below[c].at(x, y) * back * (1 - front)) / (front + back * (1 - front));
      }
    }
  }
  return result;
}

SampleCoverage mean_over_pixels(const Video& video, const std::function<double(int x, int y)>& of_pixel) {
  return [=](int channel, int x, int y) {
    const std::vector pixels = video.pixels_of(channel, x, y);
    double sum = 0;
    for (const auto& [column, row] : pixels) sum += of_pixel(column, row);
    return sum / static_cast<double>(pixels.size());
  };
}

Picture draw_box(const Video& video, Picture picture, const Box& box) {
  if (box.width <= 0 || box.height <= 0) return picture;
  // How many pixels inside the box's edge pixels a point lies.
  const auto depth = [&](int x, int y) {
    return std::min({x - box.x, y - box.y, box.x + box.width - 1 - x, box.y + box.height - 1 - y});
  };
  picture = paint(video, picture, box.thickness == -1 ? box.color : box.fill,
                  mean_over_pixels(video, [&](int x, int y) { return depth(x, y) >= 0; }));
  if (box.thickness <= 0) return picture;
  for (Channel& channel : picture) {
    for (double& value : channel.values) value = std::nearbyint(value);
  }
  const int outside = (box.thickness - 1) / 2;
  return paint(video, picture, box.color, mean_over_pixels(video, [&](int x, int y) {
                 return depth(x, y) >= -outside && depth(x, y) < box.thickness - outside;
               }));
}

}  // namespace reference
