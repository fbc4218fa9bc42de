// The window sampler for an affine map, in a tile whose windows all lie inside the input. Positions step
// along in registers, and the windows' addresses come from scalar arithmetic, so nothing is tested.
#pragma once

#include "kernels/geometry/warp/tile_axis.hpp"
#include "kernels/geometry/warp/window_taps_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

template <int Channels>
class AffineSampler {
 public:
  /// Fills the tile at `place` and returns true, unless the map shrinks much or the tile is near an edge.
  static bool sample(const Plane& plane, const Positions& positions, const Rect& place) {
    const Axis x(positions.x, place);
    const Axis y(positions.y, place);
    const int rows = y.taps_in_block();
    if (place.width != kTileWidth || x.taps_in_block() > kWindowBytes / Channels || rows > kMostWindowRows ||
        !x.stays_inside(plane.from.width, kWindowBytes / Channels) ||
        !y.stays_inside(plane.from.height, rows)) {
      return false;
    }
    rows <= 3 ? sample_with<3>(plane, x, y, place, 3) : sample_with<0>(plane, x, y, place, rows);
    return true;
  }

 private:
  static constexpr int kBlockPixels = 8 / Channels;
  static constexpr int kPixels = kBlocks * kBlockPixels;  ///< In a vector
  static constexpr int kBits = TileAxis::kBits;

  struct Axis : TileAxis {
    Axis(const AffineAxis& axis, const Rect& place) : TileAxis(axis, axis.anchor(place.x, place.y)) {}

    /// Returns the most input samples that the taps of a block can span. A block is always given three.
    int taps_in_block() const { return 3 + (std::abs(column_step) * (kBlockPixels - 1) >> kBits); }

    /// Returns the pixel of a block that has the lowest coordinate, at which the block's window starts.
    int lowest_pixel() const { return column_step < 0 ? kBlockPixels - 1 : 0; }
  };

  /// One coordinate of a vector of samples.
  struct Coordinates {
    I16 fractions;
    U8 in_window;  ///< Each lane's low byte says how far a sample's first tap is from the start of its
                   ///< window.
  };

  /// Walks one coordinate along a row of the tile. Its 32-bit lanes are shifted up, so that the top byte
  /// counts samples, modulo 256, and the two below it hold the fraction. `IsAcross` repeats `in_window` in
  /// the high bytes.
  template <bool IsAcross>
  class Walk {
   public:
    HWY_INLINE explicit Walk(const Axis& axis)
        : block_step_(kBlockPixels * axis.column_step),
          to_lowest_(axis.lowest_pixel() * axis.column_step),
          lowest_lane_(hn::Set(kI16, static_cast<std::int16_t>(0x0100 + 0x0202 * axis.lowest_pixel()))),
          lanes_(table<int, [](int i) { return i / 4 * kBlockPixels + i % 4; }>() *
                 shifted_up(axis.column_step)),
          half_step_(shifted_up(4 * axis.column_step)),
          vector_step_(shifted_up(kPixels * axis.column_step)),
          first_half_(lanes_) {}

    HWY_INLINE void start_row(int start) {
      lowest_ = start + to_lowest_;
      first_half_ = lanes_ + shifted_up(start);
    }

    HWY_INLINE Coordinates next_vector() {
      // A block's four fractions go to its lower half, and its four whole parts to its upper half.
      constexpr auto kApart = [](int i) {
        const int first = i % 8 / 2 * 4;
        return i % 16 < 8 ? first + 1 + i % 2 : IsAcross || i % 2 == 0 ? first + 3 : 0x80;
      };
      const hn::ScalableTag<std::uint64_t> d;
      const auto apart = [&](I32 half) HIPCV_INLINE {
        return hn::BitCast(d, hn::TableLookupBytesOr0(hn::BitCast(kU8, half), table<std::uint8_t, kApart>()));
      };
      const I32 positions = std::exchange(first_half_, first_half_ + vector_step_);
      const auto first = apart(positions);
      const auto second = Channels == 1 ? apart(positions + half_step_) : first;
      const U16 fractions = hn::BitCast(kU16, hn::InterleaveLower(d, first, second));
      const U8 taps = hn::BitCast(kU8, hn::InterleaveUpper(d, first, second));
      return {hn::BitCast(kI16, hn::ShiftRight<16 - kFractionBits>(fractions)),
              taps - hn::BitCast(kU8, hn::TableLookupBytes(taps, lowest_lane_))};
    }

    /// Returns where the next block's window starts.
    HWY_INLINE std::ptrdiff_t next_window() { return std::exchange(lowest_, lowest_ + block_step_) >> kBits; }

   private:
    static HWY_INLINE I32 shifted_up(int value) { return hn::ShiftLeft<24 - kBits>(hn::Set(kI32, value)); }

    std::ptrdiff_t block_step_;
    std::ptrdiff_t to_lowest_;
    std::ptrdiff_t lowest_ = 0;
    I16 lowest_lane_;
    I32 lanes_;
    I32 half_step_;
    I32 vector_step_;
    I32 first_half_;
  };

  struct Fetched {
    TapPairs taps;
    I16 x;
    I16 y;
  };

  /// `Rows` is `row_count`, or 0 to read that at run time. A tile's taps are all fetched before any is
  /// blended, since in one loop the steps would form a chain too long for the processor to overlap.
  template <int Rows>
  static void sample_with(const Plane& plane, const Axis x, const Axis y, const Rect place, int row_count) {
    const View to = plane.to;
    const std::ptrdiff_t stride = plane.from.row_stride;
    const std::uint8_t* origin = plane.from.pixel(x.origin, y.origin);
    const std::ptrdiff_t next_tile = (y.to_next_tile() + 1) * stride + x.to_next_tile() * Channels;
    constexpr int kRowVectors = kTileWidth / kPixels;
    std::array<std::array<Fetched, kRowVectors>, kTileHeight> fetched;
    Walk<true> across(x);
    Walk<false> down(y);
    for (int row = 0; row < place.height; ++row) {
      across.start_row(x.start + row * x.row_step);
      down.start_row(y.start + row * y.row_step);
      for (Fetched& next : fetched[row]) {
        std::array<const std::uint8_t*, kBlocks> starts;
        unrolled<kBlocks>([&](auto block) HIPCV_INLINE {
          starts[block] = origin + down.next_window() * stride + across.next_window() * Channels;
        });
        prefetch<1>(starts[0], next_tile);
        auto [across_fractions, columns] = across.next_vector();
        auto [down_fractions, rows] = down.next_vector();
        const I16 selectors =
            hn::BitCast(kI16, Channels == 1 ? columns : columns + columns) + first_pair_selectors<Channels>();
        next = {shuffle_taps<Rows>(starts, stride, selectors, hn::BitCast(kI16, rows), row_count),
                across_fractions, down_fractions};
      }
    }
    for (int row = 0; row < place.height; ++row) {
      std::uint8_t* samples = to.pixel(place.x, place.y + row);
      prefetch<kTileWidth * Channels>(samples, kTileWidth * Channels + kLineBytes - 1);
      for (int v = 0; v < kRowVectors; v += 2) {
        auto values = array_of<2>([&](auto i) HIPCV_INLINE {
          const Fetched& next = fetched[row][v + i];
          return interpolate(next.taps, next.x, next.y);
        });
        store(samples_in_order<Channels>(values[0], values[1]), samples + v * kLanes<std::int16_t>);
      }
    }
  }
};

HIPCV_SIMD_END
