// Loads and stores of 8-bit pixels with three or four channels, for the samplers that do not gather them.
#pragma once

#include "common/simd/pixels.hpp"

HIPCV_SIMD_BEGIN(warp)

/// Each block of a vector has four pixels. This loads 8 bytes at each of the first two, or of the last two.
template <int Half>
HWY_INLINE U8 load_at_pixel_pairs(const std::uint8_t* data, const int* offsets) {
  return load_half_blocks([&](int i) HIPCV_INLINE { return data + offsets[i / 2 * 4 + 2 * Half + i % 2]; });
}

/// Stores the four pixels that each block starts with.
template <int Channels>
HWY_INLINE void store_packed_pixels(U8 pixels, std::uint8_t* to) {
  if constexpr (Channels == 3) {
    store_three_quarters(pixels, to);
  } else {
    store(pixels, to);
  }
}

HIPCV_SIMD_END
