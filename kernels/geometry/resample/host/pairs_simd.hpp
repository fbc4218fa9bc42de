// The steps that pair_table.hpp describes. The two weights of a pair sum to one, so the results are bit-exact
// with the arithmetic of recipe.hpp.
#pragma once

#include "common/simd/byte_windows_simd.hpp"
#include "common/simd/samples.hpp"
#include "kernels/geometry/resample/host/steps.hpp"

HIPCV_SIMD_BEGIN(resample)

/// The ways to blend two input rows, from the cheapest to the dearest.
enum class RowBlend : std::uint8_t {
  one_row,  ///< The output row lies on an input row, as each does at a third of the height.
  coarse,   ///< The weights are multiples of 1/64, as at two thirds or half of the height, so nothing is
            ///< rounded.
  any,
};

inline constexpr int kFine = 1 << kByteToFine;
inline constexpr int kCoarsePairWeight = -(2 << kWeightBits) / kFine;  ///< The pair_weight() of 1/64

inline RowBlend blend_of(const RowPair& rows) {
  if (rows.upper == rows.lower) return RowBlend::one_row;
  return rows.weight % kCoarsePairWeight == 0 ? RowBlend::coarse : RowBlend::any;
}

/// Computes the vectors of a PairTable in order. `Terms` is `table.terms`, or 0 to read it at run time.
template <int Terms, RowBlend Blend>
class PairReader {
 public:
  /// `fetches` is the number of calls to fetch(), over which the next rows' prefetches are spread.
  HWY_INLINE PairReader(const PairTable& table, const RowPair& rows, int fetches)
      : rows_(rows),
        terms_(table.terms),
        starts_(table.starts.data()),
        lanes_(table.lanes.data()),
        fetched_(table.bytes.first + rows.advance),
        fetch_step_(divide_up(table.bytes.count, fetches)) {}

  HWY_INLINE void fetch() {
    std::ptrdiff_t at = fetched_;
    fetched_ += fetch_step_;
    do {
      prefetch<1>(rows_.upper, at);
      if constexpr (Blend != RowBlend::one_row) prefetch<1>(rows_.lower, at);
      at += kLineBytes;
    } while (at < fetched_);
  }

  /// Returns the next vector of values of each channel. `offsets(c, selectors)` adds channel c's byte offset.
  template <std::size_t Channels, class Offsets>
  HWY_INLINE std::array<I16, Channels> next(const Offsets& offsets) {
    auto upper = array_of<Channels>([](auto /*c*/) HIPCV_INLINE { return hn::Zero(kU8); });
    auto lower = upper;
    const auto take_term = [&](auto is_first) HIPCV_INLINE {
      const U8 above = load_windows(rows_.upper, starts_);
      const U8 below = load_windows(rows_.lower, starts_);
      unrolled<Channels>([&](auto c) HIPCV_INLINE {
        const U8 selectors = offsets(c, hn::Load(kU8, lanes_));
        upper[c] = pick_bytes<is_first>(upper[c], above, selectors);
        lower[c] = pick_bytes<is_first>(lower[c], below, selectors);
      });
      starts_ += kByteWindows.count;
      lanes_ += kVectorBytes;
    };
    take_term(std::true_type());
    if constexpr (Terms != 1) {
      repeat<std::max(Terms - 1, 0)>(terms_ - 1,
                                     [&](int /*term*/) HIPCV_INLINE { take_term(std::false_type()); });
    }
    const I16 across = load(kI16, std::exchange(lanes_, lanes_ + kVectorBytes));
    const I16 down = hn::Set(kI16, rows_.weight);
    const int share = Blend == RowBlend::coarse ? rows_.weight / kCoarsePairWeight : 0;
    return array_of<Channels>([&](auto c) HIPCV_INLINE {
      if constexpr (Blend != RowBlend::any) {
        auto taps = add_byte_products(upper[c], Blend == RowBlend::coarse ? lower[c] : upper[c],
                                      hn::Set(kI16, static_cast<std::int16_t>(kFine - share + share * 256)));
        return taps[0] + hn::MulFixedPoint15(taps[0] - taps[1], across);
      }
      auto tops = add_byte_products(upper[c], lower[c], hn::Set(kI16, kFine));
      auto falls = add_byte_products(upper[c], lower[c], hn::Set(kI16, kFine - kFine * 256));
      const I16 left = tops[0] + hn::MulFixedPoint15(falls[0], down);
      const I16 right = tops[1] + hn::MulFixedPoint15(falls[1], down);
      return left + hn::MulFixedPoint15(left - right, across);
    });
  }

 private:
  RowPair rows_;
  int terms_;
  const std::int32_t* starts_;
  const std::uint8_t* lanes_;
  std::ptrdiff_t fetched_;
  int fetch_step_;
};

template <std::size_t Channels, RowBlend Blend>
void pairs_to_values(const PairTable& table, const RowPair& rows, std::span<const PairChannel> channels) {
  PairReader<0, Blend> reader(table, rows, table.vectors);
  auto to = array_of<Channels>([&](auto c) HIPCV_INLINE { return channels[c].to; });
  auto offsets = array_of<Channels>([&](auto c) HIPCV_INLINE { return hn::Set(kU8, channels[c].offset); });
  for (int x = 0, end = table.vectors * kLanes<std::int16_t>; x < end; x += kLanes<std::int16_t>) {
    reader.fetch();
    auto values = reader.template next<Channels>([&](auto c, U8 selectors)
                                                     HIPCV_INLINE { return selectors + offsets[c]; });
    unrolled<Channels>([&](auto c) HIPCV_INLINE { store(values[c], to[c] + x); });
  }
}

template <int Terms, RowBlend Blend>
void pairs_to_bytes(const PairTable& table, const RowPair& rows, const ByteRow& byte_row) {
  const ByteRow row = byte_row;  // A copy, which stores cannot alias
  PairReader<Terms, Blend> reader(table, rows, table.vectors / 2);
  const auto next_rounded = [&]() HIPCV_INLINE {
    const I16 values =
        reader.template next<1>([](auto /*c*/, U8 selectors) HIPCV_INLINE { return selectors; })[0];
    return hn::MulFixedPoint15(values, hn::Set(kI16, 1 << (15 - kByteToFine)));
  };
  for_each_vector<kVectorBytes>(row.bytes, [&](int x, auto extent) HIPCV_INLINE {
    reader.fetch();
    prefetch(row.to + x);
    const I16 first = next_rounded();
    store(narrow(first, next_rounded()) | repeat_word(row.padding), row.to + x, extent);
  });
}

// clang-tidy mistakes each use of `Blend` in these tables for a cast.
// NOLINTBEGIN(modernize-avoid-c-style-cast)
template <RowBlend Blend>
inline constexpr std::array kToValues{pairs_to_values<1, Blend>, pairs_to_values<2, Blend>,
                                      pairs_to_values<3, Blend>, pairs_to_values<4, Blend>};
template <RowBlend Blend>
inline constexpr std::array kToBytes{pairs_to_bytes<0, Blend>, pairs_to_bytes<1, Blend>,
                                     pairs_to_bytes<2, Blend>};
// NOLINTEND(modernize-avoid-c-style-cast)

inline PairSteps pair_steps() {
  using enum RowBlend;
  return {kByteWindows,
          [](const PairTable& table, const RowPair& rows, std::span<const PairChannel> channels) {
            static constexpr std::array kByBlend{kToValues<one_row>, kToValues<coarse>, kToValues<any>};
            kByBlend[static_cast<int>(blend_of(rows))][channels.size() - 1](table, rows, channels);
          },
          [](const PairTable& table, const RowPair& rows, const ByteRow& row) {
            static constexpr std::array kByBlend{kToBytes<one_row>, kToBytes<coarse>, kToBytes<any>};
            const int terms = table.terms < std::ssize(kByBlend[0]) ? table.terms : 0;
            kByBlend[static_cast<int>(blend_of(rows))][terms](table, rows, row);
          }};
}

HIPCV_SIMD_END
