// Applies a formula for one channel to a picture.
#pragma once

#include <functional>

#include "tests/reference/border.hpp"
#include "tests/reference/picture.hpp"

namespace reference {

/// A channel, or one field of it, as a formula sees it.
struct Sheet {
  Channel samples;
  int channel = 0;
  int span_x = 1;  ///< Pixels that a sample spans
  int span_y = 1;
  std::string rule = "replicate";
  double border_color = 0;
  int field = 0;

  /// Anywhere.
  double at(int x, int y) const;

  /// The channel whose every sample is `sample(x, y)`.
  Channel map(const std::function<double(int x, int y)>& sample) const;
};

enum class Scope : std::uint8_t {
  everything,
  brightness,  ///< R, G and B, or luma. The rest is kept.
  to_gray,     ///< The same, but chroma becomes neutral
};

/// Each field of an interlaced picture is a sheet of its own. The result is clipped, but not rounded.
Picture planewise(const Video& video, const Picture& picture, Scope scope, const Outside& outside,
                  const std::function<Channel(const Sheet&)>& formula);

}  // namespace reference
