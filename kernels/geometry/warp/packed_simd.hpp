// A fast path for linear sampling of 8-bit pixels with three or four channels, in a row of a tile that needs
// no border. A pixel's two taps in one input row are one load of 8 bytes, which goes straight into a vector.
#pragma once

#include "kernels/geometry/warp/blend_simd.hpp"
#include "kernels/geometry/warp/packed_pixels_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

/// Returns the taps of half of a vector of pixels. A block's words hold channels 0 and 1 of the left and
/// right taps of its two pixels, and then their channels 2 and 3.
template <int Channels, int Half>
HWY_INLINE auto load_taps(const std::uint8_t* data, const int* offsets) {
  constexpr auto kByChannel = [](int i) {
    const int channel = i % 16 / 8 * 2 + i % 2;
    return channel < Channels ? i / 4 % 2 * 8 + i / 2 % 2 * Channels + channel : 0x80;
  };
  const U8 runs = load_at_pixel_pairs<Half>(data, offsets);
  return hn::BitCast(hn::ScalableTag<std::uint64_t>(),
                     hn::TableLookupBytesOr0(runs, table<std::uint8_t, kByChannel>()));
}

/// Fills a whole row of a tile. `offsets` has the byte offset in `from` of each pixel's first tap. The row's
/// taps are all fetched before any is blended, which keeps the chains of dependencies short.
template <int Channels>
HWY_NOINLINE void sample_packed_row(const View& from, const std::array<int, kTileWidth>& offsets,
                                    std::ptrdiff_t ahead, const TilePositions::Row& positions,
                                    std::uint8_t* to) {
  const hn::ScalableTag<std::uint64_t> d;
  const std::array<const std::uint8_t*, 2> rows{from.data, from.data + from.row_stride};
  // For each vector of pixels and each input row, these are channels 0 and 1, and channels 2 and 3.
  std::array<std::array<std::array<U16, 2>, 2>, kTileWidth / kLanes<int>> fetched;
  for (int x = 0; x < kTileWidth; x += kLanes<int>) {
    prefetch<1>(rows[0] + offsets[x], ahead);
    auto first =
        array_of<2>([&](auto r) HIPCV_INLINE { return load_taps<Channels, 0>(rows[r], &offsets[x]); });
    auto second =
        array_of<2>([&](auto r) HIPCV_INLINE { return load_taps<Channels, 1>(rows[r], &offsets[x]); });
    unrolled<2>([&](auto r) HIPCV_INLINE {
      fetched[x / kLanes<int>][r] = cast_each(kU16, std::array{hn::InterleaveLower(d, first[r], second[r]),
                                                               hn::InterleaveUpper(d, first[r], second[r])});
    });
  }
  for (int x = 0; x < kTileWidth; x += kLanes<int>) {
    auto weights = weight_pairs<2>(positions, x);
    auto values = array_of<Channels>([&](auto c) HIPCV_INLINE {
      I32 sum = hn::Set(kI32, kOne / 2);
      unrolled<2>([&](auto r) HIPCV_INLINE {
        const U16 both = fetched[x / kLanes<int>][r][c / 2];
        const U16 pairs = c % 2 == 1          ? hn::ShiftRight<8>(both)
                          : c + 1 == Channels ? both
                                              : both & hn::Set(kU16, 0xff);
        sum = add_pair_products(sum, hn::BitCast(kI16, pairs), weights[r]);
      });
      return hn::ShiftRight<kFractionBits>(sum);
    });
    const U8 by_channel =
        narrow_blocks(narrow_blocks(values[0], values[1]), narrow_blocks(values[2], values[Channels - 1]));
    constexpr auto kByPixel = [](int i) { return std::min(i % 16 % Channels * 4 + i % 16 / Channels, 15); };
    const U8 pixels = hn::TableLookupBytes(by_channel, table<std::uint8_t, kByPixel>());
    store_packed_pixels<Channels>(pixels, to + Channels * x);
  }
}

HIPCV_SIMD_END
