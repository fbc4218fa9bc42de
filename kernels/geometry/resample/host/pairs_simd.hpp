// The steps that pair_table.hpp describes. The two weights of a pair sum to one, so the results are bit-exact
// with the arithmetic of recipe.hpp.
#pragma once

#include "common/simd/samples.hpp"
#include "kernels/geometry/resample/host/steps.hpp"

HIPCV_SIMD_BEGIN(resample)

#if HWY_TARGET == HWY_AVX3_DL
inline constexpr ByteWindows kByteWindows{kVectorBytes, 1};

HWY_INLINE U8 load_windows(const std::uint8_t* row, const std::int32_t* starts) {
  return load(kU8, row + *starts);
}

/// Adds to `picked` the bytes that the selectors choose. The first term may leave garbage in the other lanes.
template <bool IsFirst>
HWY_INLINE U8 pick_bytes(U8 picked, U8 windows, U8 selectors) {
  if constexpr (IsFirst) return U8{_mm512_permutexvar_epi8(selectors.raw, windows.raw)};
  const __mmask64 now = _mm512_testn_epi8_mask(selectors.raw, hn::Set(kU8, PairTable::kSkipLane).raw);
  return U8{_mm512_mask_permutexvar_epi8(picked.raw, now, selectors.raw, windows.raw)};
}
#else
inline constexpr ByteWindows kByteWindows{16, kBlocks};

HWY_INLINE U8 load_windows(const std::uint8_t* row, const std::int32_t* starts) {
  return load_blocks([&](int w) HIPCV_INLINE { return row + static_cast<std::uint32_t>(starts[w]); });
}

template <bool IsFirst>
HWY_INLINE U8 pick_bytes(U8 picked, U8 windows, U8 selectors) {
  const U8 chosen = hn::TableLookupBytesOr0(windows, selectors);
  return IsFirst ? chosen : picked | chosen;
}
#endif

/// Computes the vectors of a PairTable in order. `Terms` is `table.terms`, or 0 to read it at run time.
/// `HasOneRow` is for an output row that lies on an input row, as each does at a third of the height.
template <int Terms, bool HasOneRow = false>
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
      if constexpr (!HasOneRow) prefetch<1>(rows_.lower, at);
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
    return array_of<Channels>([&](auto c) HIPCV_INLINE {
      constexpr int kFine = 1 << kByteToFine;
      if constexpr (HasOneRow) {
        auto taps = add_byte_products(upper[c], upper[c], hn::Set(kI16, kFine));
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

template <std::size_t Channels, bool HasOneRow = false>
void pairs_to_values(const PairTable& table, const RowPair& rows, std::span<const PairChannel> channels) {
  PairReader<0, HasOneRow> reader(table, rows, table.vectors);
  auto to = array_of<Channels>([&](auto c) HIPCV_INLINE { return channels[c].to; });
  auto offsets = array_of<Channels>([&](auto c) HIPCV_INLINE { return hn::Set(kU8, channels[c].offset); });
  for (int x = 0, end = table.vectors * kLanes<std::int16_t>; x < end; x += kLanes<std::int16_t>) {
    reader.fetch();
    auto values = reader.template next<Channels>([&](auto c, U8 selectors)
                                                     HIPCV_INLINE { return selectors + offsets[c]; });
    unrolled<Channels>([&](auto c) HIPCV_INLINE { store(values[c], to[c] + x); });
  }
}

template <int Terms>
void pairs_to_bytes(const PairTable& table, const RowPair& rows, const ByteRow& byte_row) {
  const ByteRow row = byte_row;  // A copy, which stores cannot alias
  PairReader<Terms> reader(table, rows, table.vectors / 2);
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

inline PairSteps pair_steps() {
  return {kByteWindows,
          [](const PairTable& table, const RowPair& rows, std::span<const PairChannel> channels) {
            static constexpr std::array kByChannels{pairs_to_values<1>, pairs_to_values<2>,
                                                    pairs_to_values<3>, pairs_to_values<4>};
            static constexpr std::array kForOneRow{pairs_to_values<1, true>, pairs_to_values<2, true>,
                                                   pairs_to_values<3, true>, pairs_to_values<4, true>};
            (rows.upper == rows.lower ? kForOneRow : kByChannels)[channels.size() - 1](table, rows, channels);
          },
          [](const PairTable& table, const RowPair& rows, const ByteRow& row) {
            static constexpr std::array kByTerms{pairs_to_bytes<0>, pairs_to_bytes<1>, pairs_to_bytes<2>};
            kByTerms[table.terms < std::ssize(kByTerms) ? table.terms : 0](table, rows, row);
          }};
}

HIPCV_SIMD_END
