// The filtering and mixing steps. steps.hpp has their contracts, and recipe.hpp their arithmetic.
#pragma once

#include "common/simd/pixels.hpp"
#include "kernels/geometry/resample/steps.hpp"

HIPCV_SIMD_BEGIN(resample)

/// Reads input samples into the lanes of D. 8-bit samples are unchanged, and WordCoding converts 16-bit ones.
template <class Sample, class D>
struct SampleReader {
  /// The left shift that converts a result of this reader to a fine value.
  static constexpr int kToFine = sizeof(Sample) == 1 ? kByteToFine : 0;
  static constexpr int kSampleBytes = sizeof(Sample);

  WordCoding words;
  std::ptrdiff_t advance;

  template <class Extent>
  HWY_INLINE hn::Vec<D> operator()(const std::uint8_t* row, int x, Extent extent, bool fetches = true) const {
    const hn::Rebind<Sample, D> stored;
    if (fetches) prefetch(row + x * sizeof(Sample), advance);
    auto samples = load(stored, row + x * sizeof(Sample), extent);
    if constexpr (sizeof(Sample) == 2) {
      const auto limit = hn::Set(stored, static_cast<Sample>(words.limit));
      samples = hn::ShiftLeftSame(hn::Min(hn::ShiftRightSame(samples, words.down), limit), words.up);
    }
    if constexpr (sizeof(Sample) == sizeof(hn::TFromD<D>)) {
      return hn::BitCast(D(), samples);
    } else {
      return hn::PromoteTo(D(), samples);
    }
  }
};

template <std::size_t Vectors, class Reader, class Extent>
HWY_INLINE void blend_vectors(const RowTaps<std::int16_t>& taps, const Reader& read, int x, Extent extent,
                              std::int16_t* to) {
  constexpr int kShift = kWeightBits - Reader::kToFine;
  constexpr int kStep = kLanes<std::int16_t>;
  auto low = array_of<Vectors>([](auto /*v*/) HIPCV_INLINE { return hn::Set(kI32, 1 << (kShift - 1)); });
  auto high = low;
  const auto add = [&](const std::uint8_t* upper, const std::uint8_t* lower, I16 weights) HIPCV_INLINE {
    unrolled<Vectors>([&](auto v) HIPCV_INLINE {
      const int at = x + int{v} * kStep;
      const bool starts_line = v * kStep * Reader::kSampleBytes % kLineBytes == 0;
      const I16 a = read(upper, at, extent, starts_line);
      const I16 b = read(lower, at, extent, starts_line);
      low[v] = add_pair_products(low[v], hn::InterleaveLower(kI16, a, b), weights);
      high[v] = add_pair_products(high[v], hn::InterleaveUpper(kI16, a, b), weights);
    });
  };
  const std::uint8_t* row = taps.first;
  int t = 0;
  for (; t + 1 < taps.count; t += 2, row += 2 * taps.stride) {
    add(row, row + taps.stride, broadcast_pair(taps.weights + t));
  }
  if (t < taps.count) add(row, row, broadcast_pair(taps.weights[t], 0));
  unrolled<Vectors>([&](auto v) HIPCV_INLINE {
    store(narrow_blocks(hn::ShiftRight<kShift>(low[v]), hn::ShiftRight<kShift>(high[v])), to + x + v * kStep);
  });
}

template <class Sample>
void blend_rows(const RowTaps<std::int16_t>& row_taps, int samples, std::int16_t* to) {
  const RowTaps<std::int16_t> taps = row_taps;  // A copy, which stores cannot alias
  const SampleReader<Sample, hn::ScalableTag<std::int16_t>> read{taps.words, taps.advance};
  constexpr int kToFine = decltype(read)::kToFine;
  constexpr int kStep = kLanes<std::int16_t>;

  if (taps.count == 1) {
    for_each_vector<kStep>(samples, [&](int x, auto extent) HIPCV_INLINE {
      store(hn::ShiftLeft<kToFine>(read(taps.first, x, extent)), to + x);
    });
  } else if (taps.count == 2) {
    // The weights sum to one, so this interpolation in 16-bit lanes is bit-exact with the general sum.
    const I16 weight = hn::Set(kI16, taps.weights[1]);
    for_each_vector<kStep>(samples, [&](int x, auto extent) HIPCV_INLINE {
      const I16 a = read(taps.first, x, extent);
      const I16 change = hn::ShiftLeft<kToFine + 1>(read(taps.first + taps.stride, x, extent) - a);
      store(hn::ShiftLeft<kToFine>(a) + hn::MulFixedPoint15(change, weight), to + x);
    });
  } else {
    // Two vectors at a time share the weights and the loop overhead, and prefetch each cache line once.
    int x = 0;
    for (; x + 2 * kStep <= samples; x += 2 * kStep) blend_vectors<2>(taps, read, x, Whole{}, to);
    for (; x < samples; x += kStep) blend_vectors<1>(taps, read, x, Part{std::min(samples - x, kStep)}, to);
  }
}

class FloatSum {
 public:
  HWY_INLINE explicit FloatSum(F32 first) : first_(first), sum_(hn::Zero(kF32)), lost_(sum_) {}

  HWY_INLINE void add(F32 sample, F32 weight) {
    const F32 term = (sample - first_) * weight + lost_;
    const F32 next = sum_ + term;
    const auto padding = weight == hn::Zero(kF32);  // Zero-weight padding taps must not change the sum.
    lost_ = hn::IfThenElse(padding, lost_, term - (next - sum_));
    sum_ = hn::IfThenElse(padding, sum_, next);
  }

  HWY_INLINE F32 result() const { return first_ + sum_; }

 private:
  F32 first_;
  F32 sum_;
  F32 lost_;
};

template <class Sample>
void blend_rows(const RowTaps<float>& taps, int samples, float* to) {
  const SampleReader<Sample, hn::ScalableTag<std::int32_t>> read{taps.words, taps.advance};
  for_each_vector<kLanes<float>>(samples, [&](int x, auto extent) HIPCV_INLINE {
    FloatSum sum(hn::ConvertTo(kF32, read(taps.first, x, extent)));
    for (int t = 1; t < taps.count; ++t) {
      sum.add(hn::ConvertTo(kF32, read(taps.first + t * taps.stride, x, extent)),
              hn::Set(kF32, taps.weights[t]));
    }
    store(sum.result() * hn::Set(kF32, 1 << decltype(read)::kToFine), to + x);
  });
}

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

inline void mix(std::span<const MixRow> matrix, std::int16_t* const* from, int pixels,
                std::int16_t* const* to) {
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
