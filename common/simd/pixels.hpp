// Converts between interleaved pixels in memory and one vector for each channel.
#pragma once

#include <type_traits>

#include "common/simd/ops.hpp"

HIPCV_SIMD_BEGIN(simd)

template <class T, std::size_t Channels>
using Pixels = std::array<hn::Vec<hn::ScalableTag<T>>, Channels>;

template <class D, class V, std::size_t Count>
HWY_INLINE auto cast_each(D d, const std::array<V, Count>& v) {
  return array_of<Count>([&](auto i) HIPCV_INLINE { return hn::BitCast(d, v[i]); });
}

/// The byte indices that choose lane Lane(i) of type T.
template <class T, auto Lane>
HWY_INLINE U8 byte_table() {
  return table<std::uint8_t,
               [](int i) { return Lane(i / int{sizeof(T)}) * int{sizeof(T)} + i % int{sizeof(T)}; }>();
}

#if HWY_MAX_BYTES == 64
namespace wide {

// AVX-512 permutes cross the whole vector, so these functions take a third of the operations of Highway's.

/// The narrowest lane that such a permute moves.
using Unit = std::conditional_t<HWY_TARGET == HWY_AVX3_DL, std::uint8_t, std::uint16_t>;

/// Lane i of the result is lane Lane(i) of `a` followed by `b`.
template <class T, auto Lane>
HWY_INLINE U8 pick(U8 a, U8 b) {
  if constexpr (sizeof(T) == 4) {
    return U8{_mm512_permutex2var_epi32(a.raw, table<std::uint32_t, Lane>().raw, b.raw)};
  } else if constexpr (sizeof(Unit) == 2) {
    return U8{_mm512_permutex2var_epi16(a.raw, table<std::uint16_t, Lane>().raw, b.raw)};
  } else {
    return U8{_mm512_permutex2var_epi8(a.raw, byte_table<T, Lane>().raw, b.raw)};
  }
}

template <class T, auto Lane>
HWY_INLINE U8 pick(U8 a) {
  if constexpr (sizeof(T) == 4) {
    return U8{_mm512_permutexvar_epi32(table<std::uint32_t, Lane>().raw, a.raw)};
  } else if constexpr (sizeof(Unit) == 2) {
    return U8{_mm512_permutexvar_epi16(table<std::uint16_t, Lane>().raw, a.raw)};
  } else {
    return U8{_mm512_permutexvar_epi8(byte_table<T, Lane>().raw, a.raw)};
  }
}

template <class T>
HWY_INLINE std::array<U8, 2> unzip(U8 a, U8 b) {
  return {pick<T, [](int i) { return 2 * i; }>(a, b), pick<T, [](int i) { return 2 * i + 1; }>(a, b)};
}

template <class T>
HWY_INLINE std::array<U8, 2> zip(U8 a, U8 b) {
  return {pick<T, [](int i) { return i / 2 + i % 2 * kLanes<T>; }>(a, b),
          pick<T, [](int i) { return (kLanes<T> + i) / 2 + i % 2 * kLanes<T>; }>(a, b)};
}

/// Three is coprime with the lane count, so each channel of three interleaved vectors has every lane position
/// exactly once. This is the mask of the bytes in vector `vector` that belong to `channel`.
template <class T>
constexpr __mmask64 third(int vector, int channel) {
  __mmask64 mask = 0;
  for (int i = 0; i < kVectorBytes; ++i) {
    if ((vector * kLanes<T> + i / int{sizeof(T)}) % 3 == channel) mask |= __mmask64{1} << i;
  }
  return mask;
}

template <__mmask64 FromSecond, __mmask64 FromThird>
HWY_INLINE U8 merge(const std::array<U8, 3>& v) {
  return U8{
      _mm512_mask_blend_epi8(FromThird, _mm512_mask_blend_epi8(FromSecond, v[0].raw, v[1].raw), v[2].raw)};
}

template <class T, int Channel>
HWY_INLINE U8 extract_third(const std::array<U8, 3>& v) {
  return pick<T, [](int i) { return (3 * i + Channel) % kLanes<T>; }>(
      merge<third<T>(1, Channel), third<T>(2, Channel)>(v));
}

/// Moves each of a channel's lanes to the position that it has in its interleaved vector.
template <class T, int Channel>
HWY_INLINE U8 spread_third(U8 channel) {
  return pick<T, [](int i) {
    while (i % 3 != Channel) i += kLanes<T>;
    return i / 3;
  }>(channel);
}

template <class T, std::size_t Channels>
HWY_INLINE std::array<U8, Channels> deinterleave(const std::array<U8, Channels>& v) {
  if constexpr (Channels == 2) {
    return unzip<T>(v[0], v[1]);
  } else if constexpr (Channels == 3) {
    return {extract_third<T, 0>(v), extract_third<T, 1>(v), extract_third<T, 2>(v)};
  } else {
    auto low = unzip<T>(v[0], v[1]);
    auto high = unzip<T>(v[2], v[3]);
    auto even = unzip<T>(low[0], high[0]);
    auto odd = unzip<T>(low[1], high[1]);
    return {even[0], odd[0], even[1], odd[1]};
  }
}

template <class T, std::size_t Channels>
HWY_INLINE std::array<U8, Channels> interleave(const std::array<U8, Channels>& v) {
  if constexpr (Channels == 2) {
    return zip<T>(v[0], v[1]);
  } else if constexpr (Channels == 3) {
    // NOLINTNEXTLINE(misc-const-correctness): see the top of ops.hpp.
    std::array spread{spread_third<T, 0>(v[0]), spread_third<T, 1>(v[1]), spread_third<T, 2>(v[2])};
    return {merge<third<T>(0, 1), third<T>(0, 2)>(spread), merge<third<T>(1, 1), third<T>(1, 2)>(spread),
            merge<third<T>(2, 1), third<T>(2, 2)>(spread)};
  } else {
    auto even = zip<T>(v[0], v[2]);
    auto odd = zip<T>(v[1], v[3]);
    auto low = zip<T>(even[0], odd[0]);
    auto high = zip<T>(even[1], odd[1]);
    return {low[0], low[1], high[0], high[1]};
  }
}

}  // namespace wide
#endif

#ifdef HIPCV_X86
/// Deinterleaves four channels in fewer shuffles than Highway, by first sorting each block into one 32-bit
/// word for each channel.
template <class T>
HWY_INLINE std::array<U8, 4> deinterleave_four(const std::array<U8, 4>& v) {
  constexpr auto kByChannel = [](int i) {
    constexpr int kInWord = 4 / sizeof(T);
    return i % kInWord * 4 + i / kInWord % 4;
  };
  auto words = array_of<4>(
      [&](auto i) HIPCV_INLINE { return hn::TableLookupBytes(v[i], byte_table<T, kByChannel>()); });
#if HWY_MAX_BYTES == 64
  return wide::deinterleave<std::uint32_t>(words);
#else
  const auto zip = [](auto d, auto half, auto a, auto b) HIPCV_INLINE {
    return half == 0 ? hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b))
                     : hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b));
  };
  return array_of<4>([&](auto c) HIPCV_INLINE {
    const auto channel = zip(hn::ScalableTag<std::uint64_t>(), c % 2, zip(kI32, c / 2, words[0], words[1]),
                             zip(kI32, c / 2, words[2], words[3]));
    if constexpr (kBlocks == 1) return hn::BitCast(kU8, channel);
    constexpr auto kInOrder = [](int i) { return i % kBlocks * 4 + i / kBlocks; };
    return hn::BitCast(kU8, hn::TableLookupLanes(hn::BitCast(kI32, channel),
                                                 hn::IndicesFromVec(kI32, table<std::int32_t, kInOrder>())));
  });
#endif
}
#endif

/// Lane i of result k is 32-bit word `i * Count + k` of the concatenated vectors. `Count` is a power of two.
template <std::size_t Count>
HWY_INLINE std::array<U8, Count> deinterleave_words(const std::array<U8, Count>& v) {
  if constexpr (Count == 1) {
    return v;
  } else {
    const auto word = [&](std::size_t i) HIPCV_INLINE { return hn::BitCast(kI32, v[i]); };
    auto even = deinterleave_words(array_of<Count / 2>([&](auto i) HIPCV_INLINE {
      return hn::BitCast(kU8, hn::ConcatEven(kI32, word(2 * i + 1), word(2 * i)));
    }));
    auto odd = deinterleave_words(array_of<Count / 2>([&](auto i) HIPCV_INLINE {
      return hn::BitCast(kU8, hn::ConcatOdd(kI32, word(2 * i + 1), word(2 * i)));
    }));
    return array_of<Count>([&](auto k) HIPCV_INLINE { return k % 2 == 0 ? even[k / 2] : odd[k / 2]; });
  }
}

/// Zero-extends bytes `First` and `Second` of each 32-bit word into the word's two 16-bit lanes.
template <int First, int Second>
HWY_INLINE I16 widen_bytes(U8 words) {
  constexpr auto kSource = [](int i) {
    return i % 2 != 0 ? 0x80 : i % 16 / 4 * 4 + (i % 4 == 0 ? First : Second);
  };
  return hn::BitCast(kI16, hn::TableLookupBytesOr0(words, table<std::uint8_t, kSource>()));
}

/// Reads kLanes<T> pixels.
template <class T, std::size_t Channels>
HWY_INLINE Pixels<T, Channels> load_pixels(const void* from, Whole /*extent*/ = {}) {
  const hn::ScalableTag<T> d;
  const T* samples = static_cast<const T*>(from);
#ifdef HIPCV_X86
  [[maybe_unused]] auto bytes =
      array_of<Channels>([&](auto c) HIPCV_INLINE { return load(kU8, samples + c * kLanes<T>); });
  if constexpr (Channels == 4 && HWY_TARGET != HWY_AVX3_DL) return cast_each(d, deinterleave_four<T>(bytes));
#endif
#if HWY_MAX_BYTES == 64
  if constexpr (Channels > 1 && sizeof(T) >= sizeof(wide::Unit)) {
    return cast_each(d, wide::deinterleave<T>(bytes));
  }
#endif
  Pixels<T, Channels> v;
  if constexpr (Channels == 1) v[0] = load(d, from);
  if constexpr (Channels == 2) hn::LoadInterleaved2(d, samples, v[0], v[1]);
  if constexpr (Channels == 3) hn::LoadInterleaved3(d, samples, v[0], v[1], v[2]);
  if constexpr (Channels == 4) hn::LoadInterleaved4(d, samples, v[0], v[1], v[2], v[3]);
  return v;
}

template <class T, std::size_t Channels>
HWY_INLINE Pixels<T, Channels> load_pixels(const void* from, Part part) {
  if constexpr (Channels == 1) {
    return {load(hn::ScalableTag<T>(), from, part)};
  } else {
    alignas(kVectorBytes) std::array<std::uint8_t, kVectorBytes * Channels> padded{};
    std::memcpy(padded.data(), from, part.count * Channels * sizeof(T));
    return load_pixels<T, Channels>(padded.data());
  }
}

/// Writes the first 12 bytes of each block, one after another.
HWY_INLINE void store_three_quarters(U8 blocks, std::uint8_t* to) {
  constexpr auto kClosed = [](int i) { return std::min(i / 3 * 4 + i % 3, kLanes<std::int32_t> - 1); };
  const I32 closed = hn::TableLookupLanes(hn::BitCast(kI32, blocks),
                                          hn::IndicesFromVec(kI32, table<std::int32_t, kClosed>()));
  const hn::Half<decltype(kI32)> half;
  store(hn::LowerHalf(half, closed), to);
  store(hn::LowerHalf(hn::UpperHalf(half, closed)), to + kVectorBytes / 2);
}

/// Writes a vector's worth of pixels.
template <class V, std::size_t Channels>
HWY_INLINE void store_pixels(const std::array<V, Channels>& v, void* to, Whole /*extent*/ = {}) {
  using T = hn::TFromV<V>;
  const hn::DFromV<V> d;
  T* samples = static_cast<T*>(to);
#if HWY_MAX_BYTES == 64
  if constexpr (Channels > 1 && sizeof(T) >= sizeof(wide::Unit)) {
    auto bytes = wide::interleave<T>(cast_each(kU8, v));
    return unrolled<Channels>([&](auto c) HIPCV_INLINE { store(bytes[c], samples + c * kLanes<T>); });
  }
#endif
  if constexpr (Channels == 1) store(v[0], to);
  if constexpr (Channels == 2) hn::StoreInterleaved2(v[0], v[1], d, samples);
  if constexpr (Channels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, samples);
  if constexpr (Channels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, samples);
}

template <class V, std::size_t Channels>
HWY_INLINE void store_pixels(const std::array<V, Channels>& v, void* to, Part part) {
  if constexpr (Channels == 1) {
    store(v[0], to, part);
  } else {
    alignas(kVectorBytes) std::array<std::uint8_t, kVectorBytes * Channels> padded;
    store_pixels(v, padded.data());
    std::memcpy(to, padded.data(), part.count * Channels * sizeof(hn::TFromV<V>));
  }
}

HIPCV_SIMD_END
