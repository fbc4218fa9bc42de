// Transposes a plane whose pixels are 1 to 4 bytes.
#pragma once

#include <algorithm>

#include "common/geometry/geometry.hpp"
#include "common/image/view.hpp"
#include "common/simd/pixels.hpp"

HIPCV_SIMD_BEGIN(simd)

/// A tile is one block of each of kWidth input rows, and becomes one vector in each of kHeight output rows.
/// The loads put rows into the right blocks, so that every shuffle stays within a block.
template <int Size>
struct TransposeTile {
  using Lane = hwy::UnsignedFromSize<Size == 3 ? 4 : Size>;
  static constexpr int kHeight = 16 / sizeof(Lane);
  static constexpr int kWidth = kLanes<Lane>;

  static HWY_INLINE void move(const std::uint8_t* from, std::ptrdiff_t from_stride, std::uint8_t* to,
                              std::ptrdiff_t to_stride) {
    const hn::ScalableTag<Lane> d;
    auto rows = array_of<kHeight>([&](auto r) HIPCV_INLINE {
      const U8 blocks =
          load_blocks([&](int b) HIPCV_INLINE { return from + (b * kHeight + int{r}) * from_stride; });
      constexpr auto kWiden = [](int i) { return i % 16 / 4 * 3 + i % 4; };
      return hn::BitCast(d, Size == 3 ? hn::TableLookupBytes(blocks, table<std::uint8_t, kWiden>()) : blocks);
    });
    unrolled<std::countr_zero(unsigned{kHeight})>([&](auto /*round*/) HIPCV_INLINE {
      rows = array_of<kHeight>([&](auto r) HIPCV_INLINE {
        const auto a = rows[r / 2];
        const auto b = rows[r / 2 + kHeight / 2];
        return r % 2 == 0 ? hn::InterleaveLower(d, a, b) : hn::InterleaveUpper(d, a, b);
      });
    });
    unrolled<kHeight>([&](auto r)
                          HIPCV_INLINE { store_row(hn::BitCast(kU8, rows[r]), to + int{r} * to_stride); });
  }

 private:
  static HWY_INLINE void store_row(U8 pixels, std::uint8_t* to) {
    if constexpr (Size == 3) {
      constexpr auto kCloseInBlock = [](int i) { return std::min(i % 16 / 3 * 4 + i % 16 % 3, 15); };
      store_three_quarters(hn::TableLookupBytes(pixels, table<std::uint8_t, kCloseInBlock>()), to);
    } else {
      store(pixels, to);
    }
  }
};

/// Transposes a tile that crosses an edge, through padded copies. `shape` is its part inside the output.
template <int Size>
HWY_NOINLINE void transpose_partial_tile(const View& from, const View& to, int x, int y, hipcv::Size shape) {
  using Tile = TransposeTile<Size>;
  std::array<std::uint8_t, 16 * Tile::kWidth> padded_in{};
  std::array<std::uint8_t, kVectorBytes * Tile::kHeight> padded_out;
  for (int i = 0; i < shape.width; ++i) {
    std::memcpy(&padded_in[16 * i], from.row(x + i) + y * Size, shape.height * Size);
  }
  Tile::move(padded_in.data(), 16, padded_out.data(), kVectorBytes);
  for (int i = 0; i < shape.height; ++i) {
    std::memcpy(to.row(y + i) + x * Size, &padded_out[kVectorBytes * i], shape.width * Size);
  }
}

/// Like transpose_rows(), but only for the output's columns from `left` to `right`.
template <int Size>
HWY_NOINLINE void transpose_area(const View& from_view, const View& to_view, int begin, int end, int left,
                                 int right) {
  using Tile = TransposeTile<Size>;
  // A strip reads a few whole cache lines of each input row, and limits the output rows written at once.
  constexpr int kStripRows = 64;
  const View from = from_view;
  const View to = to_view;

  for (int top = begin; top < end; top += kStripRows) {
    const int bottom = std::min(top + kStripRows, end);
    for (int next = left; next < right; next += Tile::kWidth) {
      const int x = std::max(std::min(next, to.width - Tile::kWidth), 0);  // The last tile overlaps another
      for (int y = top; y < bottom; y += Tile::kHeight) {
        std::uint8_t* target = to.row(y) + x * Size;
        // Access is not sequential, so each tile prefetches a share of the lines that later tiles need.
        unrolled<Tile::kHeight>([&](auto r) HIPCV_INLINE {
          const int line = y - top + int{r};
          prefetch(target, int{r} * to.row_stride + 2 * kLineBytes - 1);
          if (line >= Tile::kWidth * Size) return;
          prefetch(from.row(x) + top * Size,
                   (Tile::kWidth + line / Size) * from.row_stride + (line % Size + 1) * kLineBytes - 1);
        });
        const hipcv::Size shape{std::min(Tile::kWidth, to.width), std::min(Tile::kHeight, bottom - y)};
        if (shape == hipcv::Size{Tile::kWidth, Tile::kHeight} && y * Size + 16 <= from.width * Size) {
          Tile::move(from.row(x) + y * Size, from.row_stride, target, to.row_stride);
        } else {
          transpose_partial_tile<Size>(from_view, to_view, x, y, shape);
        }
      }
    }
  }
}

/// Writes rows [begin, end) of the transpose: to(x, y) = from(y, x).
template <int Size>
void transpose_rows(const View& from, const View& to, int begin, int end) {
  // Each row of a large frame is on its own page, so work in squares whose pages fit the TLB.
  const int side = to.width > 2048 ? 512 : std::max(to.width, end);
  for (int top = begin; top < end; top += side) {
    for (int left = 0; left < to.width; left += side) {
      transpose_area<Size>(from, to, top, std::min(top + side, end), left, std::min(left + side, to.width));
    }
  }
}

HIPCV_SIMD_END
