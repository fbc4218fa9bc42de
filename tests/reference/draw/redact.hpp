#pragma once

#include <cstdint>
#include <string>

#include "tests/reference/picture.hpp"

namespace reference {

struct Redaction {
  int x;
  int y;
  int width;
  int height;
  int margin_x;  ///< In pixels
  int margin_y;
  int cell;
  std::string method;
  std::uint32_t color;
};

/// Of one rectangle of a progressive picture. The result is not rounded.
Picture redact(const Video& video, const Picture& picture, const Redaction& how);

/// Whether a polygon, given as x1, y1, x2, y2 and so on, touches a pixel that has grown by `slack` on each
/// side.
bool polygon_touches(const std::vector<double>& corners, int x, int y, double slack);

}  // namespace reference
