// Loads and stores one or two adjacent samples for each 32-bit lane, in order.
#pragma once

#include "common/simd/samples.hpp"

HIPCV_SIMD_BEGIN(draw)

/// The vector tag that holds `Count` adjacent samples, one or two, in each lane.
template <class T, int Count>
using Packed = hn::Rebind<hwy::UnsignedFromSize<sizeof(T) * Count>, decltype(kI32)>;

/// Lane i of result k is the value of sample `i * Count + k`.
template <class T, int Count, class Extent>
HWY_INLINE std::array<I32, Count> load_groups(const std::uint8_t* from, int padding, Extent extent) {
  U8 words = hn::Zero(kU8);
  if constexpr (sizeof(T) * Count == 4) {
    words = hn::BitCast(kU8, load(kI32, from, extent));
  } else {
    words = hn::BitCast(kU8, hn::PromoteTo(kI32, load(Packed<T, Count>(), from, extent)));
  }
  return array_of<Count>([&](auto k) HIPCV_INLINE { return word_part<T, k>(words, padding); });
}

template <class T, std::size_t Count, class Extent>
HWY_INLINE void store_groups(const std::array<I32, Count>& values, int padding, std::uint8_t* to,
                             Extent extent) {
  const I32 words = hn::ShiftLeftSame(
      Count == 1 ? values[0] : values[0] | hn::ShiftLeft<8 * sizeof(T)>(values[Count - 1]), padding);
  if constexpr (sizeof(T) * Count == 4) {
    store(words, to, extent);
  } else {
    store(hn::DemoteTo(Packed<T, Count>(), words), to, extent);
  }
}

HIPCV_SIMD_END
