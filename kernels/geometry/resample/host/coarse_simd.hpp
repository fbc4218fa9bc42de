// The steps of coarse.hpp.
#pragma once

#include "common/simd/samples.hpp"
#include "kernels/geometry/resample/host/coarse.hpp"

HIPCV_SIMD_BEGIN(resample)

// These round a sum as the two steps of recipe.hpp do: to a fine value, and then to a byte.
inline constexpr int kVerticalRounding = 63;
inline constexpr int kHorizontalRounding = 65;

/// A sum starts below zero by half its range, so that a filter's overshoot on either side fits 16 bits.
HWY_INLINE I16 first_sum(int rounding) {
  return hn::Set(kI16, static_cast<std::int16_t>(rounding - (128 << kCoarseWeightBits)));
}

HWY_INLINE U8 bytes_of_sums(I16 lower, I16 upper) {
  const auto level = [](I16 sum)
                         HIPCV_INLINE { return hn::ShiftRight<kCoarseWeightBits>(sum) + hn::Set(kI16, 128); };
  return narrow_blocks(level(lower), level(upper));
}

template <std::size_t Vectors, class Extent>
HWY_INLINE void blend_bytes(const View& plane, std::span<const TapPair> taps, int x, Extent extent,
                            std::uint8_t* to) {
  auto sums = array_of<2 * Vectors>([](auto /*i*/) HIPCV_INLINE { return first_sum(kVerticalRounding); });
  for (const TapPair& pair : taps) {
    const std::uint8_t* first = plane.row(pair.first) + x;
    const std::uint8_t* second = plane.row(pair.second) + x;
    const I16 weights = hn::Set(kI16, pair.weights);
    unrolled<Vectors>([&](auto v) HIPCV_INLINE {
      const std::array products = add_byte_products(load(kU8, first + v * kVectorBytes, extent),
                                                    load(kU8, second + v * kVectorBytes, extent), weights);
      unrolled<2>([&](auto half) HIPCV_INLINE { sums[2 * v + half] = sums[2 * v + half] + products[half]; });
    });
  }
  unrolled<Vectors>([&](auto v) HIPCV_INLINE {
    store(bytes_of_sums(sums[2 * v], sums[2 * v + 1]), to + x + v * kVectorBytes);
  });
}

inline void blend_coarsely(const View& shared_plane, std::span<const TapPair> taps, Rows upcoming,
                           std::uint8_t* to) {
  constexpr int kVectors = 4;
  constexpr int kRun = kVectors * kVectorBytes;
  const View plane = shared_plane;  // A copy, which stores cannot alias
  const int bytes = plane.row_bytes();
  if (bytes < kRun) {
    for_each_vector<kVectorBytes>(
        bytes, [&](int x, auto extent) HIPCV_INLINE { blend_bytes<1>(plane, taps, x, extent, to); });
    return;
  }
  for (int next = 0; next < bytes; next += kRun) {
    const int x = std::min(next, bytes - kRun);
    for (int y = upcoming.begin; y < upcoming.end; ++y) prefetch<kRun>(plane.data, y * plane.row_stride + x);
    blend_bytes<kVectors>(plane, taps, x, Whole{}, to);
  }
}

inline void filter_coarsely(const BytePairTable& table, const std::uint8_t* from, int pitch, const View& to,
                            Rows rows) {
  // If there are too few rows, the last is made again.
  const auto outputs = array_of<kCoarseRows>(
      [&](auto r) HIPCV_INLINE { return to.row(std::min(rows.begin + int{r}, rows.end - 1)); });
  const auto inputs = array_of<kCoarseRows>(
      [&](auto r) HIPCV_INLINE { return from + std::min(int{r}, rows.end - rows.begin - 1) * pitch; });
  const std::ptrdiff_t ahead = kCoarseRows * to.row_stride;
  const int terms = table.terms;
  const std::int32_t* starts = table.starts.data();
  const std::uint8_t* lanes = table.lanes.data();
  const auto next_sums = [&]() HIPCV_INLINE {
    auto sums = array_of<kCoarseRows>([](auto /*r*/) HIPCV_INLINE { return first_sum(kHorizontalRounding); });
    for (int t = 0; t < terms; ++t, starts += kBlocks, lanes += 2 * kVectorBytes) {
      const U8 selectors = hn::Load(kU8, lanes);
      const I16 weights = hn::BitCast(kI16, hn::Load(kU8, lanes + kVectorBytes));
      unrolled<kCoarseRows>([&](auto r) HIPCV_INLINE {
        const U8 blocks = load_blocks([&](int b) HIPCV_INLINE { return inputs[r] + starts[b]; });
        sums[r] = sums[r] + add_byte_products(hn::TableLookupBytes(blocks, selectors), weights);
      });
    }
    return sums;
  };
  for_each_vector<kVectorBytes>(to.row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
    auto lower = next_sums();
    auto upper = next_sums();
    unrolled<kCoarseRows>([&](auto r) HIPCV_INLINE {
      prefetch(outputs[r] + x, ahead);
      store(bytes_of_sums(lower[r], upper[r]), outputs[r] + x, extent);
    });
  });
}

inline CoarseSteps coarse_steps() { return {kVectorBytes, blend_coarsely, filter_coarsely}; }

HIPCV_SIMD_END
