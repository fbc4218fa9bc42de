#pragma once

#include <cstdint>
#include <functional>

#include "tests/reference/picture.hpp"

namespace reference {

/// How much of a channel's sample is covered, from 0 to 1.
using SampleCoverage = std::function<double(int channel, int x, int y)>;

SampleCoverage mean_over_pixels(const Video& video, const std::function<double(int x, int y)>& of_pixel);

/// Lays a colour over a picture, with straight alpha and no rounding.
Picture paint(const Video& video, const Picture& below, std::uint32_t argb, const SampleCoverage& coverage);

struct Box {
  int x;
  int y;
  int width;
  int height;
  int thickness;
  std::uint32_t color;
  std::uint32_t fill;
};

/// The fill is rounded before the outline goes over it. The outline is not rounded.
Picture draw_box(const Video& video, Picture picture, const Box& box);

}  // namespace reference
