// The horizontal and mixing steps. steps.hpp has their contracts, and recipe.hpp their arithmetic.
#pragma once

#include "common/simd/pixels.hpp"
#include "kernels/geometry/resample/host/blend_simd.hpp"

HIPCV_SIMD_BEGIN(resample)

template <class Value, std::size_t Channels>
HWY_INLINE void split_channels(const Value* from, int pixels, Value* const* to) {
  auto rows = first_of<Channels>(to);
  for (int x = 0; x < pixels; x += kLanes<Value>) {
    auto channels = load_pixels<Value, Channels>(from + x * Channels);
    unrolled<Channels>([&](auto c) HIPCV_INLINE { store(channels[c], rows[c] + x); });
  }
}

template <class Value>
void split(const Value* from, int pixels, std::span<Value* const> to) {
  if (to.size() == 2) split_channels<Value, 2>(from, pixels, to.data());
  if (to.size() == 3) split_channels<Value, 3>(from, pixels, to.data());
  if (to.size() == 4) split_channels<Value, 4>(from, pixels, to.data());
}

/// `Terms` is `table.terms`, or 0 to read it at run time.
template <std::size_t Rows, int Terms>
void filter_with_terms(const ColumnTable& table, std::int16_t* const* from, std::int16_t* const* to) {
  constexpr int kStep = kLanes<std::int16_t>;
  auto inputs = first_of<Rows>(from);
  auto outputs = first_of<Rows>(to);
  const int terms = Terms != 0 ? Terms : table.terms;
  const int pixels = table.vectors * kLanes<std::int32_t>;
  const std::int32_t* starts = table.starts.data();
  const std::int16_t* lanes = table.lanes.data();

  const auto next_sums = [&]() HIPCV_INLINE {
    std::array<I32, Rows> sums;
    unrolled<Rows>([&](auto r) HIPCV_INLINE { sums[r] = hn::Set(kI32, 1 << (kWeightBits - 1)); });
#pragma GCC unroll 3
    for (int t = 0; t < terms; ++t, starts += kWindows, lanes += 2 * kStep) {
      const I16 selectors = hn::Load(kI16, lanes);
      const I16 weights = hn::Load(kI16, lanes + kStep);
      unrolled<Rows>([&](auto r) HIPCV_INLINE {
        sums[r] = add_pair_products(sums[r], gather_windows(inputs[r], starts, selectors), weights);
      });
    }
    return sums;
  };
  for (int x = 0; x < pixels; x += kStep) {
    auto low = next_sums();
    auto high = next_sums();
    unrolled<Rows>([&](auto r) HIPCV_INLINE {
      store(narrow(hn::ShiftRight<kWeightBits>(low[r]), hn::ShiftRight<kWeightBits>(high[r])),
            outputs[r] + x);
    });
  }
}

template <int Terms>
inline constexpr std::array kFilters{filter_with_terms<1, Terms>, filter_with_terms<2, Terms>,
                                     filter_with_terms<3, Terms>, filter_with_terms<4, Terms>};

inline void filter_rows(const ColumnTable& table, std::span<std::int16_t* const> from,
                        std::int16_t* const* to) {
  static constexpr std::array kByTerms{kFilters<0>, kFilters<1>, kFilters<2>, kFilters<3>};
  kByTerms[table.terms < std::ssize(kByTerms) ? table.terms : 0][from.size() - 1](table, from.data(), to);
}

inline void filter_rows(const GatherTable& table, std::span<float* const> from, float* const* to) {
  for (std::size_t r = 0; r < from.size(); ++r) {
    for (int x = 0; x < table.stride; x += kLanes<float>) {
      const auto gather = [&](std::size_t at) HIPCV_INLINE {
        return hn::GatherIndex(kF32, from[r], hn::Load(kI32, &table.samples[at]));
      };
      FloatSum sum(gather(x));
      for (std::size_t at = x + table.stride; at < table.samples.size(); at += table.stride) {
        sum.add(gather(at), hn::Load(kF32, &table.weights[at]));
      }
      store(sum.result(), to[r] + x);
    }
  }
}

template <std::size_t Colors>
HWY_INLINE void mix_colors(const MixRow* matrix, std::int16_t* const* from, int pixels,
                           std::int16_t* const* to) {
  auto inputs = first_of<3>(from);
  auto outputs = first_of<Colors>(to);
  std::array<I16, Colors> first_two;
  std::array<I16, Colors> third;
  std::array<I32, Colors> offset;
  unrolled<Colors>([&](auto c) HIPCV_INLINE {
    first_two[c] = broadcast_pair(matrix[c].factors[0], matrix[c].factors[1]);
    third[c] = broadcast_pair(matrix[c].factors[2], 0);
    offset[c] = hn::Set(kI32, matrix[c].offset);
  });
  for (int x = 0; x < pixels; x += kLanes<std::int16_t>) {
    const I16 a = load(kI16, inputs[0] + x);
    const I16 b = load(kI16, inputs[1] + x);
    const I16 last = load(kI16, inputs[2] + x);
    unrolled<Colors>([&](auto c) HIPCV_INLINE {
      const auto sum = [&](I16 pairs, I16 lasts) HIPCV_INLINE {
        return hn::ShiftRight<kFactorBits>(
            add_pair_products(add_pair_products(offset[c], pairs, first_two[c]), lasts, third[c]));
      };
      store(narrow_blocks(sum(hn::InterleaveLower(kI16, a, b), hn::InterleaveLower(kI16, last, last)),
                          sum(hn::InterleaveUpper(kI16, a, b), hn::InterleaveUpper(kI16, last, last))),
            outputs[c] + x);
    });
  }
}

/// From YUV, red has no U term and blue has no V term, which saves a third of the multiplications.
HWY_INLINE void mix_to_rgb(const MixRow* matrix, std::int16_t* const* from, int pixels,
                           std::int16_t* const* to) {
  auto inputs = first_of<3>(from);
  auto outputs = first_of<3>(to);
  const I16 red = broadcast_pair(matrix[0].factors[0], matrix[0].factors[2]);
  const I16 green = broadcast_pair(matrix[1].factors[0], matrix[1].factors[1]);
  const I16 green_rest = broadcast_pair(0, matrix[1].factors[2]);
  const I16 blue = broadcast_pair(matrix[2].factors[0], matrix[2].factors[1]);
  auto offset = array_of<3>([&](auto c) HIPCV_INLINE { return hn::Set(kI32, matrix[c].offset); });
  const auto colors = [&](I16 with_u, I16 with_v) HIPCV_INLINE {
    return std::array{add_pair_products(offset[0], with_v, red),
                      add_pair_products(add_pair_products(offset[1], with_u, green), with_v, green_rest),
                      add_pair_products(offset[2], with_u, blue)};
  };
  for (int x = 0; x < pixels; x += kLanes<std::int16_t>) {
    const I16 y = load(kI16, inputs[0] + x);
    const I16 u = load(kI16, inputs[1] + x);
    const I16 v = load(kI16, inputs[2] + x);
    auto low = colors(hn::InterleaveLower(kI16, y, u), hn::InterleaveLower(kI16, y, v));
    auto high = colors(hn::InterleaveUpper(kI16, y, u), hn::InterleaveUpper(kI16, y, v));
    unrolled<3>([&](auto c) HIPCV_INLINE {
      store(narrow_blocks(hn::ShiftRight<kFactorBits>(low[c]), hn::ShiftRight<kFactorBits>(high[c])),
            outputs[c] + x);
    });
  }
}

inline void mix(std::span<const MixRow> matrix, std::int16_t* const* from, int pixels,
                std::int16_t* const* to) {
  if (matrix.size() == 3 && matrix[0].factors[1] == 0 && matrix[2].factors[2] == 0) {
    return mix_to_rgb(matrix.data(), from, pixels, to);
  }
  if (matrix.size() == 1) mix_colors<1>(matrix.data(), from, pixels, to);
  if (matrix.size() == 2) mix_colors<2>(matrix.data(), from, pixels, to);
  if (matrix.size() == 3) mix_colors<3>(matrix.data(), from, pixels, to);
}

inline void mix(std::span<const MixRow> matrix, float* const* from, int pixels, float* const* to) {
  for (std::size_t c = 0; c < matrix.size(); ++c) {
    const MixRow row = matrix[c];
    for (int x = 0; x < pixels; x += kLanes<float>) {
      const auto term = [&](int i) HIPCV_INLINE {
        return hn::Set(kF32, row.float_factors[i]) * load(kF32, from[i] + x);
      };
      store(term(0) + term(1) + term(2) + hn::Set(kF32, row.float_offset), to[c] + x);
    }
  }
}

HIPCV_SIMD_END
