// The nearest-neighbour sampler for an affine map of 8-bit pixels with three or four channels, in a tile that
// needs no border. Pixels are moved whole, and their channels are never taken apart.
#pragma once

#include "kernels/geometry/warp/packed_pixels_simd.hpp"
#include "kernels/geometry/warp/positions_simd.hpp"
#include "kernels/geometry/warp/recipe.hpp"
#include "kernels/geometry/warp/tile_axis.hpp"

HIPCV_SIMD_BEGIN(warp)

using TileOffsets = std::array<std::array<int, kTileWidth>, kTileHeight>;

/// Computes the byte offset in `from` of each pixel of a tile.
inline void offsets_of_tile(const TileAxis& x, const TileAxis& y, const View& from, TileOffsets& offsets) {
  const auto set = [](auto value) HIPCV_INLINE { return hn::Set(kI32, static_cast<int>(value)); };
  const I32 origin = set(from.pixel(x.origin, y.origin) - from.data);
  const I32 stride = set(from.row_stride);
  const I32 pixel_bytes = set(from.pixel_bytes());
  const std::array row_steps{set(x.row_step), set(y.row_step)};
  for (int i = 0; i < kTileWidth; i += kLanes<int>) {
    const I32 columns = table<int, kLaneNumber>() + set(i);
    I32 across = set(x.start) + columns * set(x.column_step);
    I32 down = set(y.start) + columns * set(y.column_step);
    for (auto& row : offsets) {
      store(origin + hn::ShiftRight<TileAxis::kBits>(down) * stride +
                hn::ShiftRight<TileAxis::kBits>(across) * pixel_bytes,
            &row[i]);
      across = across + row_steps[0];
      down = down + row_steps[1];
    }
  }
}

/// Returns two of the four pixels of each block, in their places. The block's other bytes are zero.
template <int Channels, int Half>
HWY_INLINE U8 load_pixel_pairs(const std::uint8_t* data, const int* offsets) {
  constexpr auto kInPlace = [](int i) {
    const int pixel = i % 16 / Channels;
    return pixel / 2 == Half ? pixel % 2 * 8 + i % 16 % Channels : 0x80;
  };
  const U8 runs = load_at_pixel_pairs<Half>(data, offsets);
  return hn::TableLookupBytesOr0(runs, table<std::uint8_t, kInPlace>());
}

/// Fills the tile at `place` and returns true, unless the tile is near an edge.
template <int Channels>
bool sample_nearest(const Plane& plane, const Positions& positions, const Rect& place) {
  const View from = plane.from;
  const TileAxis x(positions.x, positions.x.anchor(place.x, place.y) + kToFirstTap<1>);
  const TileAxis y(positions.y, positions.y.anchor(place.x, place.y) + kToFirstTap<1>);
  constexpr int kPixelsInLoad = divide_up(8, Channels);
  if (place.width != kTileWidth || !offsets_fit(from) || !x.stays_inside(from.width, kPixelsInLoad) ||
      !y.stays_inside(from.height, 1)) {
    return false;
  }
  alignas(kVectorBytes) TileOffsets offsets;
  offsets_of_tile(x, y, from, offsets);
  const std::ptrdiff_t next_tile = y.to_next_tile() * from.row_stride + x.to_next_tile() * Channels;
  for (int row = 0; row < place.height; ++row) {
    std::uint8_t* to = plane.to.pixel(place.x, place.y + row);
    prefetch<kTileWidth * Channels>(to, kTileWidth * Channels + kLineBytes - 1);
    for (int i = 0; i < kTileWidth; i += kLanes<int>) {
      const int* at = &offsets[row][i];
      prefetch<1>(from.data + *at, next_tile);
      const U8 pixels =
          load_pixel_pairs<Channels, 0>(from.data, at) | load_pixel_pairs<Channels, 1>(from.data, at);
      store_packed_pixels<Channels>(pixels, to + Channels * i);
    }
  }
  return true;
}

HIPCV_SIMD_END
