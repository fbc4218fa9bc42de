// The second stage on the host: brings the taps of a row of output pixels side by side.
// Addresses are worked out in vectors. Each run of adjacent taps is then one plain load and store, which is
// faster than the gather instructions, and is also the way of targets that have none.

#if defined(HIPCV_KERNELS_WARP_GATHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HIPCV_KERNELS_WARP_GATHER_INL_H
#undef HIPCV_KERNELS_WARP_GATHER_INL_H
#else
#define HIPCV_KERNELS_WARP_GATHER_INL_H
#endif

#include <bit>

#include "common/simd/rows-inl.h"
#include "kernels/warp/recipe.hpp"

HWY_BEFORE_NAMESPACE();
namespace hipcv::warp::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// For each row of taps and each output pixel, the adjacent taps, in a run whose size suits one load.
template <class Pixel, int Taps>
struct alignas(kVectorBytes) Gathered {
  static constexpr int kRunBytes = std::bit_ceil<unsigned>(std::max(Taps * Pixel::kBytes, 4));

  std::array<std::array<std::uint8_t, kTileWidth * kRunBytes>, Taps> rows;

  std::uint8_t* run(int row, int x) { return &rows[row][x * kRunBytes]; }
  const std::uint8_t* run(int row, int x) const { return &rows[row][x * kRunBytes]; }
};

/// border_index() of each lane.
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

template <class Pixel, int Taps>
class Gatherer {
 public:
  using Runs = Gathered<Pixel, Taps>;

  Gatherer(const Plane& plane, Border border)
      : from_(plane.from),
        color_(plane.color),
        border_(border),
        last_inner_x_(offsets_fit(from_) ? from_.width - divide_up(Runs::kRunBytes, Pixel::kBytes) : -1) {}

  HWY_INLINE void operator()(const TilePositions::Row& positions, Runs& runs) const {
    alignas(kVectorBytes) std::array<int, kTileWidth> offsets;
    unsigned outer = 0;  // A bit for each vector with a tap that needs the border rule
    for (int x = 0; x < kTileWidth; x += kStep) {
      const I32 column = first_tap(&positions.x[x]);
      const I32 row = first_tap(&positions.y[x]);
      const I32 signs =
          column | row | (hn::Set(kI32, last_inner_x_) - column) | (hn::Set(kI32, from_.height - Taps) - row);
      outer |= (hn::AllFalse(kI32, signs < hn::Zero(kI32)) ? 0U : 1U) << x / kStep;
      store(row * hn::Set(kI32, static_cast<int>(from_.row_stride)) + column * hn::Set(kI32, Pixel::kBytes),
            &offsets[x]);
    }
    const std::uint8_t* const data = from_.data;
    const std::ptrdiff_t stride = from_.row_stride;
    for (int x = 0; x < kTileWidth; x += kStep, outer >>= 1) {
      if (outer % 2 != 0) {
        gather_outer(positions, x, runs);
        continue;
      }
      unrolled<kStep>([&](auto i) HIPCV_INLINE {
        const std::uint8_t* first = data + offsets[x + i];
        unrolled<Taps>([&](auto r) HIPCV_INLINE {
          std::memcpy(runs.run(r, x + i), first + int{r} * stride, Runs::kRunBytes);
        });
      });
    }
  }

 private:
  static constexpr int kStep = kLanes<int>;

  /// That of kNowhere is far outside.
  static HWY_INLINE I32 first_tap(const int* positions) {
    if constexpr (Taps == 1) {
      return hn::ShiftRight<kFractionBits>(load(kI32, positions) + hn::Set(kI32, kToFirstTap<1>));
    }
    return hn::ShiftRight<kFractionBits>(load(kI32, positions)) + hn::Set(kI32, kToFirstTap<Taps> / kOne);
  }

  HWY_NOINLINE void gather_outer(const TilePositions::Row& positions, int x, Runs& runs) const {
    alignas(kVectorBytes) std::array<std::array<int, kStep>, Taps> columns;
    alignas(kVectorBytes) std::array<std::array<int, kStep>, Taps> rows;
    const I32 nowhere = hn::VecFromMask(kI32, load(kI32, &positions.x[x]) == hn::Set(kI32, kNowhere));
    I32 no_column = hn::Set(kI32, kUseBorderColor);
    I32 no_row = no_column;
    for (int t = 0; t < Taps; ++t) {
      const I32 column =
          border_indices(first_tap(&positions.x[x]) + hn::Set(kI32, t), from_.width, border_) | nowhere;
      const I32 row = border_indices(first_tap(&positions.y[x]) + hn::Set(kI32, t), from_.height, border_);
      no_column = no_column & column;
      no_row = no_row & row;
      store(column, columns[t].data());
      store(row, rows[t].data());
    }

    if (hn::AllTrue(kI32, (no_column | no_row) < hn::Zero(kI32))) {
      const U8 colors = repeat_pixel<Pixel::kBytes, Runs::kRunBytes>(color_);
      for (int r = 0; r < Taps; ++r) {
        for (int at = 0; at < kStep * Runs::kRunBytes; at += kVectorBytes) store(colors, runs.run(r, x) + at);
      }
      return;
    }
    const View from = from_;
    for (int i = 0; i < kStep; ++i) {
      for (int r = 0; r < Taps; ++r) {
        unrolled<Taps>([&](auto t) HIPCV_INLINE {
          const void* tap = (columns[t][i] | rows[r][i]) < 0
                                ? static_cast<const void*>(&color_)
                                : from.row(rows[r][i]) + columns[t][i] * Pixel::kBytes;
          std::memcpy(runs.run(r, x + i) + t * Pixel::kBytes, tap, Pixel::kBytes);
        });
      }
    }
  }

  View from_;
  std::uint32_t color_;
  Border border_;
  int last_inner_x_;  ///< A whole run can be read from there
};

}  // namespace hipcv::warp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
