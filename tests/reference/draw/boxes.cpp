#include "tests/reference/draw/boxes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

using Mask = std::function<bool(int x, int y)>;

double covered_share(const Video& video, int channel, int x, int y, const Mask& mask) {
  const std::vector pixels = video.pixels_of(channel, x, y);
  const auto covered =
      std::ranges::count_if(pixels, [&](auto pixel) { return mask(pixel.first, pixel.second); });
  return static_cast<double>(covered) / static_cast<double>(pixels.size());
}

Picture paint(const Video& video, const Picture& below, std::uint32_t argb, const Mask& mask) {
  const std::array color = color_samples(video, argb | 0xff000000);
  const bool has_alpha = video.has_alpha();
  Picture result = below;
  for (int c = 0; c < std::ssize(below); ++c) {
    for (int y = 0; y < below[c].height; ++y) {
      for (int x = 0; x < below[c].width; ++x) {
        const double front = (argb >> 24) / 255.0 * covered_share(video, c, x, y, mask);
        if (front == 0) continue;
        const double back = has_alpha && c != 3 ? below[3].at(x, y) / 255 : 1;
        result[c].at(x, y) =
            (color[c] * front + below[c].at(x, y) * back * (1 - front)) / (front + back * (1 - front));
      }
    }
  }
  return result;
}

}  // namespace

Picture draw_box(const Video& video, Picture picture, const Box& box) {
  if (box.width <= 0 || box.height <= 0) return picture;
  // How many pixels inside the box's edge pixels a point lies.
  const auto depth = [&](int x, int y) {
    return std::min({x - box.x, y - box.y, box.x + box.width - 1 - x, box.y + box.height - 1 - y});
  };
  picture = paint(video, picture, box.thickness == -1 ? box.color : box.fill,
                  [&](int x, int y) { return depth(x, y) >= 0; });
  if (box.thickness <= 0) return picture;
  for (Channel& channel : picture) {
    for (double& value : channel.values) value = std::nearbyint(value);
  }
  const int outside = (box.thickness - 1) / 2;
  return paint(video, picture, box.color, [&](int x, int y) {
    return depth(x, y) >= -outside && depth(x, y) < box.thickness - outside;
  });
}

}  // namespace reference
