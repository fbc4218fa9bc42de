// The last step of the host's sampler: weights the gathered taps as in recipe.hpp, and writes the pixels.
#pragma once

#include "common/simd/pixels.hpp"
#include "kernels/geometry/warp/gather_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

/// Packs the low halves of `first` and `second` into each 32-bit lane.
HWY_INLINE I16 pair_of(I16 first, I16 second) {
  return hn::OddEven(hn::BitCast(kI16, hn::ShiftLeft<16>(hn::BitCast(kI32, second))), first);
}

/// Computes weights_at() for a vector of positions. Each 32-bit lane holds the weights of two adjacent taps.
template <int Taps>
HWY_INLINE std::array<I16, Taps * Taps / 2> weight_pairs(const TilePositions::Row& positions, int at) {
  const I16 x = hn::BitCast(kI16, load(kI32, &positions.x[at]) & hn::Set(kI32, kOne - 1));
  const I16 y = hn::BitCast(kI16, load(kI32, &positions.y[at]) & hn::Set(kI32, kOne - 1));
  const I16 one = hn::Set(kI16, kOne);
  if constexpr (Taps == 2) {
    const I16 both = hn::MulFixedPoint15(x + x, y);
    const I16 lower = pair_of(y - both, both);
    return {pair_of(one - x, x) - lower, lower};
  } else {
    const I16 fraction = pair_of(x, y);
    const I16 both = hn::MulFixedPoint15(fraction + fraction, one - fraction);
    const I16 far = hn::MulFixedPoint15(fraction + fraction, both);
    const I16 near = both - far;
    // The weights are negated, because -2 * kOne fits 16 signed bits and 2 * kOne does not.
    const I16 first = hn::Neg(hn::MulFixedPoint15(near, hn::Set(kI16, kCubicA)));
    const I16 second = fraction - one - near + hn::MulFixedPoint15(far, hn::Set(kI16, kQuarter));
    const I16 last = hn::Neg(hn::MulFixedPoint15(far, hn::Set(kI16, kCubicA)));
    // NOLINTNEXTLINE(misc-const-correctness): see common/simd/ops.hpp
    std::array<I16, 4> taps{first, second, hn::Neg(one + first + second + last), last};

    constexpr auto kUpperHalves = [](int i) { return i % 8 | 1; };
    I16 total = hn::Zero(kI16);
    auto weights = array_of<8>([&](auto i) HIPCV_INLINE {
      const I16 down =
          hn::BitCast(kI16, hn::TableLookupBytes(taps[i / 2], byte_table<std::int16_t, kUpperHalves>()));
      const I16 product = hn::MulFixedPoint15(pair_of(taps[i % 2 * 2], taps[i % 2 * 2 + 1]), down + down);
      total = total + product;
      return product;
    });
    const I32 missing = add_pair_products(hn::Set(kI32, kOne), total, hn::Set(kI16, -1));
    weights[2] = weights[2] + hn::BitCast(kI16, hn::ShiftLeft<16>(missing));
    return weights;
  }
}

/// Rearranges the gathered runs of a vector of pixels into pairs of adjacent taps: the first pair of each
/// channel, then the second of each. 16-bit samples are offset by -32768, to make them signed.
template <class Pixel, int Taps>
HWY_INLINE auto tap_pairs(const std::uint8_t* runs) {
  using Sample = typename Pixel::Sample;
  constexpr int kRunSamples = Gathered<Pixel, Taps>::kRunBytes / sizeof(Sample);
  constexpr std::size_t kWords = Gathered<Pixel, Taps>::kRunBytes / 4;
  constexpr int kPairs = Pixel::kChannels * Taps / 2;
  constexpr auto kInPairs = [](int i) {
    const int pair = std::min(i % kRunSamples / 2, kPairs - 1);
    const int tap = pair / Pixel::kChannels * 2 + i % 2;
    return (i - i % kRunSamples + tap * Pixel::kChannels + pair % Pixel::kChannels) %
           (16 / int{sizeof(Sample)});
  };
  auto vectors = array_of<kWords>([&](auto v) HIPCV_INLINE {
    const U8 bytes = load(kU8, runs + v * kVectorBytes);
    return Pixel::kChannels == 1 || (kWords == 1 && sizeof(Sample) == 1)
               ? bytes
               : hn::TableLookupBytes(bytes, byte_table<Sample, kInPairs>());
  });
  auto words = deinterleave_words(vectors);
  return array_of<kPairs>([&](auto pair) HIPCV_INLINE {
    if constexpr (sizeof(Sample) == 2) {
      return hn::BitCast(kI16, words[pair]) ^ hn::Set(kI16, -32768);
    } else {
      // Runs of two channels and two taps were not shuffled above, so their pairs are two bytes apart.
      constexpr int kFirst = kWords == 1 && Pixel::kChannels == 2 ? pair : pair % 2 * 2;
      constexpr int kGap = kWords == 1 && Pixel::kChannels == 2 ? 2 : 1;
      return widen_bytes<kFirst, kFirst + kGap>(words[pair / 2]);
    }
  });
}

/// Interpolates a vector of pixels. The results are not yet clamped.
template <class Pixel, int Taps>
HWY_INLINE std::array<I32, Pixel::kChannels> blend(const Gathered<Pixel, Taps>& runs,
                                                   const TilePositions::Row& positions, int x,
                                                   int low_padding) {
  constexpr int kChannels = Pixel::kChannels;
  constexpr int kSampleBits = 8 * sizeof(typename Pixel::Sample);
  const int padding = kSampleBits == 8 ? 0 : low_padding;
  if constexpr (Taps == 1) {
    return array_of<kChannels>([&](auto c) HIPCV_INLINE {
      return hn::ShiftRightSame(
          hn::ShiftRight<c * kSampleBits>(load(kI32, runs.run(0, x))) & hn::Set(kI32, (1 << kSampleBits) - 1),
          padding);
    });
  } else {
    const I32 start = hn::Set(kI32, (kOne << padding) / 2 + (kSampleBits == 8 ? 0 : 32768 * kOne));
    auto weights = weight_pairs<Taps>(positions, x);
    auto sums = array_of<kChannels>([&](auto /*c*/) HIPCV_INLINE { return start; });
    unrolled<Taps>([&](auto r) HIPCV_INLINE {
      auto pairs = tap_pairs<Pixel, Taps>(runs.run(r, x));
      unrolled<kChannels * Taps / 2>([&](auto i) HIPCV_INLINE {
        sums[i % kChannels] =
            add_pair_products(sums[i % kChannels], pairs[i], weights[r * Taps / 2 + i / kChannels]);
      });
    });
    return array_of<kChannels>(
        [&](auto c) HIPCV_INLINE { return hn::ShiftRightSame(sums[c], kFractionBits + padding); });
  }
}

template <class Pixel>
using Blended = std::array<std::array<int, kTileWidth>, Pixel::kChannels>;

template <class Pixel>
HWY_INLINE void write_pixels(const Blended<Pixel>& values, const Sampling& sampling, std::uint8_t* to,
                             int count) {
  using Sample = typename Pixel::Sample;
  for_each_vector<kLanes<Sample>>(count, [&](int x, auto extent) HIPCV_INLINE {
    auto channels = array_of<Pixel::kChannels>([&](auto c) HIPCV_INLINE {
      const auto part = [&](int i) HIPCV_INLINE { return load(kI32, &values[c][x + i * kLanes<int>]); };
      if constexpr (sizeof(Sample) == 1) {
        return narrow(narrow(part(0), part(1)), narrow(part(2), part(3)));
      } else {
        const auto as_signed = [&](I32 value) HIPCV_INLINE {
          const I32 clipped = hn::Clamp(value, hn::Zero(kI32), hn::Set(kI32, sampling.max_value));
          return hn::ShiftLeftSame(clipped, sampling.low_padding) - hn::Set(kI32, 32768);
        };
        return hn::BitCast(kU16, narrow(as_signed(part(0)), as_signed(part(1)))) ^ hn::Set(kU16, 0x8000);
      }
    });
    store_pixels(channels, to + x * Pixel::kBytes, extent);
  });
}

HIPCV_SIMD_END
