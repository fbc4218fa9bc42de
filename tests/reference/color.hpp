// Colour conversion, a pixel at a time, as the standards write it.
#pragma once

#include <array>
#include <cstdint>

#include "tests/reference/picture.hpp"

namespace reference {

/// Converts channels that are all of one size. Nothing is rounded or clipped. Alpha is kept or made opaque.
Picture recolor(const Video& from, const Video& to, const Picture& picture);

/// The rounded samples of 0xAARRGGBB.
std::array<double, 4> color_samples(const Video& video, std::uint32_t argb);

/// Clips to what the format can hold.
Picture clipped(const Video& video, Picture picture);

}  // namespace reference
