// The second step of the host's sampler: gathers the taps of a row of output pixels into a dense buffer.
// Addresses are computed in vectors. Each run of adjacent taps is then one plain load and store, which is
// faster than gather instructions, and also works on targets that have none.
#pragma once

#include <bit>

#include "common/simd/rows.hpp"
#include "kernels/geometry/warp/recipe.hpp"

HIPCV_SIMD_BEGIN(warp)

/// Holds a run of adjacent taps for each tap row and output pixel. Runs are padded to the size of one load.
template <class Pixel, int Taps>
struct alignas(kVectorBytes) Gathered {
  static constexpr int kRunBytes = std::bit_ceil<unsigned>(std::max(Taps * Pixel::kBytes, 4));

  std::array<std::array<std::uint8_t, kTileWidth * kRunBytes>, Taps> rows;

  std::uint8_t* run(int row, int x) { return &rows[row][x * kRunBytes]; }
  const std::uint8_t* run(int row, int x) const { return &rows[row][x * kRunBytes]; }
};

/// Applies border_index() to each lane.
HWY_INLINE I32 border_indices(I32 index, int count, Border border) {
  const I32 zero = hn::Zero(kI32);
  const I32 last = hn::Set(kI32, count - 1);
  if (border == Border::constant) return index | hn::BroadcastSignBit(index | (last - index));
  if (border == Border::replicate) return hn::Clamp(index, zero, last);
  const int samples = border_period(count, border);
  const I32 period = hn::Set(kI32, samples);
  I32 phase =
      index -
      hn::NearestInt(hn::ConvertTo(kF32, index) * hn::Set(kF32, 1 / static_cast<float>(samples))) * period;
  phase = phase + (period & hn::BroadcastSignBit(phase));
  return hn::IfThenElse(phase > last, period - phase - hn::Set(kI32, border == Border::reflect ? 1 : 0),
                        phase);
}

/// Returns the index of each position's first tap. For kInvalidPosition it is far outside the plane.
template <int Taps>
HWY_INLINE I32 first_tap(const int* positions) {
  if constexpr (Taps == 1) {
    return hn::ShiftRight<kFractionBits>(load(kI32, positions) + hn::Set(kI32, kToFirstTap<1>));
  }
  return hn::ShiftRight<kFractionBits>(load(kI32, positions)) + hn::Set(kI32, kToFirstTap<Taps> / kOne);
}

/// Gathers the taps of one vector of positions one by one, through the border rule.
template <class Pixel, int Taps>
HWY_NOINLINE void gather_through_border(const View from, const std::uint32_t color, Border border,
                                        const TilePositions::Row& positions, int x,
                                        Gathered<Pixel, Taps>& runs) {
  using Runs = Gathered<Pixel, Taps>;
  constexpr int kStep = kLanes<int>;
  alignas(kVectorBytes) std::array<std::array<int, kStep>, Taps> columns;
  alignas(kVectorBytes) std::array<std::array<int, kStep>, Taps> rows;
  const I32 nowhere = hn::VecFromMask(kI32, load(kI32, &positions.x[x]) == hn::Set(kI32, kInvalidPosition));
  I32 no_column = hn::Set(kI32, kUseBorderColor);
  I32 no_row = no_column;
  for (int t = 0; t < Taps; ++t) {
    const I32 column =
        border_indices(first_tap<Taps>(&positions.x[x]) + hn::Set(kI32, t), from.width, border) | nowhere;
    const I32 row = border_indices(first_tap<Taps>(&positions.y[x]) + hn::Set(kI32, t), from.height, border);
    no_column = no_column & column;
    no_row = no_row & row;
    store(column, columns[t].data());
    store(row, rows[t].data());
  }

  if (hn::AllTrue(kI32, (no_column | no_row) < hn::Zero(kI32))) {
    const U8 colors = repeat_pixel<Pixel::kBytes, Runs::kRunBytes>(color);
    for (int r = 0; r < Taps; ++r) {
      for (int at = 0; at < kStep * Runs::kRunBytes; at += kVectorBytes) store(colors, runs.run(r, x) + at);
    }
    return;
  }
  for (int i = 0; i < kStep; ++i) {
    for (int r = 0; r < Taps; ++r) {
      unrolled<Taps>([&](auto t) HIPCV_INLINE {
        const void* tap = (columns[t][i] | rows[r][i]) < 0
                              ? static_cast<const void*>(&color)
                              : from.row(rows[r][i]) + columns[t][i] * Pixel::kBytes;
        std::memcpy(runs.run(r, x + i) + t * Pixel::kBytes, tap, Pixel::kBytes);
      });
    }
  }
}

/// Returns the approximate byte offset from a tile's taps to those of the next tile, for prefetching.
template <int Taps>
std::ptrdiff_t offset_of_next_tile(const TilePositions& tile, const View& from) {
  const TilePositions::Row& middle = tile.rows[kTileHeight / 2];
  const auto travel = [](const auto& coordinates) {
    return std::ptrdiff_t{coordinates.back() >> kFractionBits} - (coordinates.front() >> kFractionBits);
  };
  return (travel(middle.y) + Taps / 2) * from.row_stride + travel(middle.x) * from.pixel_bytes();
}

template <class Pixel, int Taps>
class Gatherer {
 public:
  using Runs = Gathered<Pixel, Taps>;

  Gatherer(const Plane& plane, Border border, const TilePositions& tile)
      : from_(plane.from), color_(plane.color), border_(border), tile_(tile) {
    last_whole_run_ = offsets_fit(from_) ? from_.width - divide_up(Runs::kRunBytes, Pixel::kBytes) : -1;
    const I32 stride = hn::Set(kI32, static_cast<int>(from_.row_stride));
    for (int y = 0; y < kTileHeight; ++y) {
      I32 signs = hn::Zero(kI32);
      unrolled<kTileWidth / kStep>([&](auto v) HIPCV_INLINE {
        const I32 column = first_tap<Taps>(&tile.rows[y].x[v * kStep]);
        const I32 row = first_tap<Taps>(&tile.rows[y].y[v * kStep]);
        signs = signs | outer_signs(column, row);
        store(row * stride + column * hn::Set(kI32, Pixel::kBytes), &offsets_[y][v * kStep]);
      });
      is_inner_[y] = !any_negative(signs);
    }
    ahead_ = offset_of_next_tile<Taps>(tile, from_);
  }

  /// Returns whether no tap of a row needs the border rule. Whole runs can then be read at its offsets().
  bool is_inner(int y) const { return is_inner_[y]; }
  const std::array<int, kTileWidth>& offsets(int y) const { return offsets_[y]; }
  std::ptrdiff_t ahead() const { return ahead_; }

  HWY_INLINE void operator()(int y, Runs& runs) const {
    const std::uint8_t* const data = from_.data;
    const std::ptrdiff_t stride = from_.row_stride;
    const std::ptrdiff_t ahead = ahead_;
    const bool all_inner = is_inner_[y];
    for (int x = 0; x < kTileWidth; x += kStep) {
      if (!all_inner && any_negative(outer_signs(first_tap<Taps>(&tile_.rows[y].x[x]),
                                                 first_tap<Taps>(&tile_.rows[y].y[x])))) {
        gather_through_border(from_, color_, border_, tile_.rows[y], x, runs);
        continue;
      }
      unrolled<kStep / 4>([&](auto four) HIPCV_INLINE {
        const int first = x + 4 * int{four};
        auto at = array_of<4>([&](auto i) HIPCV_INLINE { return std::ptrdiff_t{offsets_[y][first + i]}; });
        prefetch<1>(data + at[0], ahead);
        unrolled<Taps>([&](auto r) HIPCV_INLINE {
          unrolled<4>([&](auto i) HIPCV_INLINE {
            std::memcpy(runs.run(r, first + i), data + int{r} * stride + at[i], Runs::kRunBytes);
          });
        });
      });
    }
  }

 private:
  static constexpr int kStep = kLanes<int>;

  /// Returns lanes that are negative where a run cannot be read straight from the plane.
  HWY_INLINE I32 outer_signs(I32 column, I32 row) const {
    return column | row | (hn::Set(kI32, last_whole_run_) - column) |
           (hn::Set(kI32, from_.height - Taps) - row);
  }

  static HWY_INLINE bool any_negative(I32 lanes) { return !hn::AllFalse(kI32, lanes < hn::Zero(kI32)); }

  View from_;
  std::uint32_t color_;
  Border border_;
  const TilePositions& tile_;
  int last_whole_run_;  ///< The last column from which a whole run can be read
  std::ptrdiff_t ahead_;
  std::array<bool, kTileHeight> is_inner_;
  /// The byte offset of each output pixel's first tap.
  alignas(kVectorBytes) std::array<std::array<int, kTileWidth>, kTileHeight> offsets_;
};

HIPCV_SIMD_END
