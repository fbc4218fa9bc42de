// The steps that both window samplers share, for linear sampling of 8-bit planes with one or two channels,
// which are those of NV12 and I420.
//
// Eight neighbouring samples take their taps from a small patch of the input, unless the map shrinks much. So
// each block of a vector loads a window of 16 bytes from each of a few rows, and shuffles its taps out of
// them. No address is worked out for a single pixel.
#pragma once

#include "kernels/geometry/warp/blend_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

inline constexpr int kWindowBytes = 16;
inline constexpr int kMostWindowRows = 10;

/// Each 16-bit lane holds a sample's left tap and then its right one.
struct TapPairs {
  U8 upper;
  U8 lower;
};

/// Returns the bytes of a window that are the pair of taps of each sample whose first tap is the window's
/// first.
template <int Channels>
HWY_INLINE I16 first_pair_selectors() {
  return table<std::int16_t, [](int i) { return 0x0101 * (i % 8 / (8 / Channels)) + 0x0100 * Channels; }>();
}

/// `starts` has each block's first window, and `rows` says which window holds each sample's upper pair.
/// `Rows` is `row_count`, or 0 to read that at run time.
template <int Rows>
HWY_INLINE TapPairs shuffle_taps(const std::array<const std::uint8_t*, kBlocks>& starts,
                                 std::ptrdiff_t stride, I16 selectors, I16 rows, int row_count) {
  const auto pairs_in = [&](int row) HIPCV_INLINE {
    const U8 bytes = load_blocks([&](int block) HIPCV_INLINE { return starts[block] + row * stride; });
    return hn::TableLookupBytes(bytes, selectors);
  };
  I16 upper = pairs_in(0);
  I16 last = pairs_in(1);
  I16 lower = last;
  repeat<std::max(Rows - 2, 0)>(row_count - 2, [&](int step) HIPCV_INLINE {
    const auto is_further = rows > hn::Zero(kI16);
    rows = rows - hn::Set(kI16, 1);
    upper = hn::IfThenElse(is_further, last, upper);
    last = pairs_in(step + 2);
    lower = hn::IfThenElse(is_further, last, lower);
  });
  return {hn::BitCast(kU8, upper), hn::BitCast(kU8, lower)};
}

/// The weights of recipe.hpp, rearranged: a sample is its first tap, plus x and y times the differences
/// across and down, plus their product times the difference of differences. `x` and `y` are the fractions of
/// the positions.
HWY_INLINE I16 interpolate(const TapPairs& taps, I16 x, I16 y) {
  const auto left = [](U8 pairs) HIPCV_INLINE { return hn::BitCast(kI16, pairs) & hn::Set(kI16, 0xff); };
  const auto rise = [](U8 pairs) HIPCV_INLINE { return add_byte_products(pairs, hn::Set(kI16, 0x01ff)); };
  const I16 first = left(taps.upper);
  const I16 across = rise(taps.upper);
  const I16 down = left(taps.lower) - first;
  const I16 twist = rise(taps.lower) - across;
  const I16 both = hn::MulFixedPoint15(x + x, y);
  auto sums = array_of<2>([&](auto half) HIPCV_INLINE {
    const auto paired = [](I16 a, I16 b) HIPCV_INLINE {
      return decltype(half)::value == 0 ? hn::InterleaveLower(kI16, a, b) : hn::InterleaveUpper(kI16, a, b);
    };
    const I16 rounding = hn::Set(kI16, kOne / 2);
    const I32 sum = add_pair_products(hn::Zero(kI32), paired(x, y), paired(across, down));
    return hn::ShiftRight<kFractionBits>(
        add_pair_products(sum, paired(both, rounding), paired(twist, hn::Set(kI16, 1))));
  });
  return first + narrow_blocks(sums[0], sums[1]);
}

/// Returns two vectors of interpolate()'s results as bytes, in the order of memory.
template <int Channels>
HWY_INLINE U8 samples_in_order(I16 first, I16 second) {
  const U8 bytes = narrow(first, second);
  constexpr auto kInterleaved = [](int i) { return i % 16 / 8 * 8 + i % 2 * 4 + i % 8 / 2; };
  return Channels == 1 ? bytes : hn::TableLookupBytes(bytes, table<std::uint8_t, kInterleaved>());
}

HIPCV_SIMD_END
