// Rounded rectangles and the chroma key. Results are not rounded.
#pragma once

#include <cstdint>

#include "tests/reference/picture.hpp"

namespace reference {

/// How much of each pixel, from 0 to 1, lies at least `inset` inside a rectangle with rounded corners.
Channel rounded_rectangle(int width, int height, int radius, int inset);

struct Keying {
  std::uint32_t argb;
  double similarity;
  double smoothness;
  double spill;
};

/// `video` has alpha, and is progressive.
Picture chroma_key(const Video& video, const Picture& picture, const Keying& how);

}  // namespace reference
