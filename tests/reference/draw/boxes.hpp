#pragma once

#include <cstdint>

#include "tests/reference/picture.hpp"

namespace reference {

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
