// Conversion and resizing, one whole picture after another.
#pragma once

#include <cstdint>
#include <string>

#include "tests/reference/picture.hpp"

namespace reference {

struct Resizing {
  std::string interpolation = "linear";
  bool antialias = false;
  /// Where the whole input goes. A width of 0 means the whole output.
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  std::uint32_t border = 0xff000000;
  bool linear_chroma = false;
};

/// Results are clipped, and not rounded.
Picture convert(const Video& from, const Video& to, const Picture& picture, bool linear_chroma = false);
Picture resize(const Video& from, const Video& to, const Picture& picture, Resizing how = {});

}  // namespace reference
