// Strokes and masks. (0, 0) is the frame's corner.
#pragma once

#include "tests/reference/draw/boxes.hpp"

namespace reference {

struct Stroke {
  double x1;
  double y1;
  double x2;
  double y2;
  double width;
  std::uint32_t color;
};

/// Coverage falls from 1 to 0 across the one pixel that straddles the stroke's edge.
Picture draw_stroke(const Video& video, const Picture& picture, const Stroke& stroke);

/// A picture of values from 0 to 255, and the rectangle that it is stretched over.
struct StretchedMask {
  Channel values;
  double x;
  double y;
  double width;
  double height;

  bool holds_pixel(int column, int row) const;

  /// Returns the bilinear value, from 0 to 1, at the centre of a channel's sample.
  double at_sample(const Video& video, int channel, int column, int row) const;
};

Picture draw_tint(const Video& video, const Picture& picture, const StretchedMask& mask, std::uint32_t color);

}  // namespace reference
