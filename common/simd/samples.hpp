// Converts between samples of 8 or 16 bits and the wider lanes that arithmetic needs.
#pragma once

#include "common/simd/pixels.hpp"

HIPCV_SIMD_BEGIN(simd)

/// How many vectors of 32-bit lanes one vector of samples makes.
template <class T>
inline constexpr std::size_t kWidening = 4 / sizeof(T);

template <class T>
using Widened = std::array<I32, kWidening<T>>;

/// Calls `body(i)` for each i below `Count`, unrolled; or, if `Count` is 0, for each i below `count`.
template <int Count, class Body>
HWY_INLINE void repeat(int count, const Body& body) {
  if constexpr (Count > 0) {
    unrolled<Count>([&](auto i) HIPCV_INLINE { body(int{i()}); });
  } else {
    for (int i = 0; i < count; ++i) body(i);
  }
}

HWY_INLINE F32 to_floats(I32 values) { return hn::ConvertTo(kF32, values); }

/// Clamps each lane to [low, high], and rounds it as hipcv::round_to_even() does.
HWY_INLINE I32 round_within(F32 values, F32 low, F32 high) {
  const F32 held = hn::Min(hn::Max(values, low), high);
#ifdef HIPCV_X86
  return I32{HIPCV_X86(cvtps_epi32)(held.raw)};
#else
  const F32 no_fraction = hn::Set(kF32, 0x1.8p23F);
  return hn::BitCast(kI32, held + no_fraction) - hn::BitCast(kI32, no_fraction);
#endif
}

/// The values of the samples at `from`, in order. PlaneSpec explains `low_padding`.
template <class T>
HWY_INLINE I32 load_values(const void* from, int low_padding) {
  const I32 stored = hn::PromoteTo(kI32, load(hn::Rebind<T, decltype(kI32)>(), from));
  return sizeof(T) == 1 ? stored : hn::ShiftRightSame(stored, low_padding);
}

/// Packs 32-bit values into samples, in order and with saturation.
template <class T>
HWY_INLINE U8 to_samples(const Widened<T>& values, int low_padding) {
  if constexpr (sizeof(T) == 1) {
    const I32 words = hn::BitCast(
        kI32, narrow_blocks(narrow_blocks(values[0], values[1]), narrow_blocks(values[2], values[3])));
    if constexpr (kBlocks == 1) return hn::BitCast(kU8, words);
    constexpr auto kInOrder = [](int i) { return i % kBlocks * 4 + i / kBlocks; };
    return hn::BitCast(
        kU8, hn::TableLookupLanes(words, hn::IndicesFromVec(kI32, table<std::int32_t, kInOrder>())));
  } else {
    const hn::Half<decltype(kU16)> half;
    const U16 all = hn::Combine(kU16, hn::DemoteTo(half, values[1]), hn::DemoteTo(half, values[0]));
    return hn::BitCast(kU8, hn::ShiftLeftSame(all, low_padding));
  }
}

/// Extracts sample `Index` of each 32-bit word. Where lane order is free, this widens with no shuffle.
template <class T, int Index>
HWY_INLINE I32 word_part(U8 samples, int low_padding) {
  constexpr int kBits = 8 * sizeof(T);
  const auto words = hn::BitCast(hn::ScalableTag<std::uint32_t>(), samples);
  const I32 shifted = hn::BitCast(kI32, hn::ShiftRight<Index * kBits>(words));
  const I32 part = Index + 1 == kWidening<T> ? shifted : shifted & hn::Set(kI32, (1 << kBits) - 1);
  return sizeof(T) == 1 ? part : hn::ShiftRightSame(part, low_padding);
}

/// Undoes word_part(), for values that fit.
template <class T>
HWY_INLINE U8 join_word_parts(const Widened<T>& parts, int low_padding) {
  I32 words = hn::Zero(kI32);
  unrolled<kWidening<T>>([&](auto i)
                             HIPCV_INLINE { words = words | hn::ShiftLeft<8 * sizeof(T) * i()>(parts[i]); });
  return hn::BitCast(kU8, sizeof(T) == 1 ? words : hn::ShiftLeftSame(words, low_padding));
}

HWY_INLINE U8 repeat_word(std::uint32_t word) {
  return hn::BitCast(kU8, hn::Set(kI32, static_cast<std::int32_t>(word)));
}

/// Returns `result`, except that the bits set in the mask `kept` come from `original`.
HWY_INLINE U8 select_bits(U8 kept, U8 original, U8 result) {
  return (kept & original) | hn::AndNot(kept, result);
}

/// Computes `bytes[2i] * factor + bytes[2i + 1] * other_factor`, which must fit 16 bits. Each lane of
/// `factors` holds both factors as signed bytes.
HWY_INLINE I16 add_byte_products(U8 bytes, I16 factors) {
#ifdef HIPCV_X86
  return I16{HIPCV_X86(maddubs_epi16)(bytes.raw, factors.raw)};
#else
  const U16 both = hn::BitCast(kU16, bytes);
  return hn::BitCast(kI16, both & hn::Set(kU16, 0xff)) * hn::ShiftRight<8>(hn::ShiftLeft<8>(factors)) +
         hn::BitCast(kI16, hn::ShiftRight<8>(both)) * hn::ShiftRight<8>(factors);
#endif
}

/// Does the same for `sample[i]` and `other[i]`. Result 0 covers the lower half of each block, and result 1
/// the upper.
HWY_INLINE std::array<I16, 2> add_byte_products(U8 sample, U8 other, I16 factors) {
  return {add_byte_products(hn::InterleaveLower(kU8, sample, other), factors),
          add_byte_products(hn::InterleaveUpper(kU8, sample, other), factors)};
}

/// Puts the lower and upper halves of each block back in order, as two vectors.
HWY_INLINE std::array<U16, 2> halves_in_order(U16 lower, U16 upper) {
#if HWY_MAX_BYTES == 64
  return {
      U16{_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), upper.raw)},
      U16{_mm512_permutex2var_epi64(lower.raw, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), upper.raw)}};
#elif HWY_MAX_BYTES == 32
  return {hn::ConcatLowerLower(kU16, upper, lower), hn::ConcatUpperUpper(kU16, upper, lower)};
#else
  return {lower, upper};
#endif
}

/// Rows of floats, one for each channel of a row of pixels.
struct FloatRows {
  float* first = nullptr;
  std::ptrdiff_t stride = 0;

  float* operator[](int channel) const { return first + channel * stride; }
};

/// Converts `count` pixels to planar floats. Reads only those pixels, but writes whole vectors of samples.
template <class Kind>
void unpack_pixels(const std::uint8_t* from, int count, int low_padding, FloatRows to) {
  using T = typename Kind::Sample;
  for_each_vector<kLanes<T>>(count, [&](int x, auto extent) HIPCV_INLINE {
    prefetch<kLanes<T> * Kind::kBytes>(from + x * Kind::kBytes);
    auto channels = load_pixels<T, Kind::kChannels>(from + x * Kind::kBytes, extent);
    unrolled<Kind::kChannels>([&](auto c) HIPCV_INLINE {
      std::array<T, kLanes<T>> planar;
      store(channels[c], planar.data());
      unrolled<kWidening<T>>([&](auto i) HIPCV_INLINE {
        store(to_floats(load_values<T>(&planar[i * kLanes<float>], low_padding)),
              to[c] + x + i * kLanes<float>);
      });
    });
  });
}

/// Rounds planar floats, which must be in range, and writes exactly `count` interleaved pixels.
template <class Kind>
void pack_pixels(FloatRows from, int count, int low_padding, std::uint8_t* to) {
  using T = typename Kind::Sample;
  const F32 no_fraction = hn::Set(kF32, 0x1.8p23F);
  for_each_vector<kLanes<T>>(count, [&](int x, auto extent) HIPCV_INLINE {
    auto channels = array_of<Kind::kChannels>([&](auto c) HIPCV_INLINE {
      auto values = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
        return hn::BitCast(kI32, load(kF32, from[c] + x + i * kLanes<float>) + no_fraction) -
               hn::BitCast(kI32, no_fraction);
      });
      return hn::BitCast(hn::ScalableTag<T>(), to_samples<T>(values, low_padding));
    });
    prefetch<kLanes<T> * Kind::kBytes>(to + x * Kind::kBytes);
    store_pixels(channels, to + x * Kind::kBytes, extent);
  });
}

HIPCV_SIMD_END
