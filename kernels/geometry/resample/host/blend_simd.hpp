// The vertical filter, Steps::blend_rows. recipe.hpp has its arithmetic.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/geometry/resample/host/steps.hpp"

HIPCV_SIMD_BEGIN(resample)

/// Reads input samples into the lanes of D. 8-bit samples are unchanged, and WordCoding converts 16-bit ones.
template <class Sample, class D>
struct SampleReader {
  /// The left shift that converts a result of this reader to a fine value.
  static constexpr int kToFine = sizeof(Sample) == 1 ? kByteToFine : 0;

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

/// Prefetches the input rows that the next output row adds to this one's.
class NewRows {
 public:
  explicit NewRows(const RowTaps<std::int16_t>& taps)
      : first_(taps.first),
        stride_(taps.stride),
        last_(taps.advance + (taps.count - 1) * taps.stride),
        count_(static_cast<int>(std::min<std::ptrdiff_t>(std::abs(taps.advance / taps.stride), taps.count))) {
  }

  HWY_INLINE void fetch(int byte) const {
    for (int i = 0; i < count_; ++i) prefetch<kLineBytes>(first_ + byte, last_ - i * stride_);
  }

 private:
  const std::uint8_t* first_;
  std::ptrdiff_t stride_;
  std::ptrdiff_t last_;
  int count_;
};

/// `read(row, x, extent)` gives samples whose fine values are `to_fine` bits higher.
template <std::size_t Vectors, class Reader, class Extent>
HWY_INLINE void blend_vectors(const RowTaps<std::int16_t>& taps, const Reader& read, int to_fine, int x,
                              Extent extent, std::int16_t* to) {
  const int shift = kWeightBits - to_fine;
  constexpr int kStep = kLanes<std::int16_t>;
  auto low = array_of<Vectors>([&](auto /*v*/) HIPCV_INLINE { return hn::Set(kI32, 1 << (shift - 1)); });
  auto high = low;
  const auto add = [&](const std::uint8_t* upper, const std::uint8_t* lower, I16 weights) HIPCV_INLINE {
    unrolled<Vectors>([&](auto v) HIPCV_INLINE {
      const I16 a = read(upper, x + int{v} * kStep, extent);
      const I16 b = read(lower, x + int{v} * kStep, extent);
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
    store(narrow_blocks(hn::ShiftRightSame(low[v], shift), hn::ShiftRightSame(high[v], shift)),
          to + x + v * kStep);
  });
}

/// Two vectors at a time share the weights and the loop overhead.
template <class Sample, class Reader>
HWY_INLINE void blend_many(const RowTaps<std::int16_t>& taps, const Reader& read, int to_fine, int samples,
                           std::int16_t* to) {
  constexpr int kStep = kLanes<std::int16_t>;
  constexpr int kBytes = sizeof(Sample);
  const NewRows next(taps);
  int x = 0;
  for (; x + 2 * kStep <= samples; x += 2 * kStep) {
    unrolled<divide_up(2 * kStep * kBytes, kLineBytes)>([&](auto line) HIPCV_INLINE {
      if (x * kBytes % kLineBytes == 0) next.fetch(x * kBytes + int{line} * kLineBytes);
    });
    blend_vectors<2>(taps, read, to_fine, x, Whole{}, to);
  }
  for (; x < samples; x += kStep) {
    blend_vectors<1>(taps, read, to_fine, x, Part{std::min(samples - x, kStep)}, to);
  }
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
  } else if constexpr (sizeof(Sample) == 1) {
    const auto bytes = [&](const std::uint8_t* row, int x, auto extent)
                           HIPCV_INLINE { return read(row, x, extent, false); };
    blend_many<Sample>(taps, bytes, kToFine, samples, to);
  } else if (taps.words.down == 0) {
    // Of WordCoding's three steps, each format needs either the limit or the shift down. The shift up waits.
    const auto limited =
        [limit = hn::Set(kU16, taps.words.limit)](const std::uint8_t* row, int x, auto extent)
            HIPCV_INLINE { return hn::BitCast(kI16, hn::Min(load(kU16, row + 2 * x, extent), limit)); };
    blend_many<Sample>(taps, limited, taps.words.up, samples, to);
  } else {
    const auto shifted = [&](const std::uint8_t* row, int x, auto extent) HIPCV_INLINE {
      return hn::BitCast(kI16, hn::ShiftRightSame(load(kU16, row + 2 * x, extent), taps.words.down));
    };
    blend_many<Sample>(taps, shifted, taps.words.up, samples, to);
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

HIPCV_SIMD_END
