// Runs the shuffles that byte_windows.hpp plans.
#pragma once

#include "common/simd/byte_windows.hpp"
#include "common/simd/ops.hpp"

HIPCV_SIMD_BEGIN(simd)

#if HWY_TARGET == HWY_AVX3_DL
inline constexpr ByteWindows kByteWindows{kVectorBytes, 1};

HWY_INLINE U8 load_windows(const std::uint8_t* row, const std::int32_t* starts) {
  return load(kU8, row + *starts);
}

/// Adds to `picked` the bytes that the selectors choose. The first term may leave garbage in the other lanes.
template <bool IsFirst>
HWY_INLINE U8 pick_bytes(U8 picked, U8 windows, U8 selectors) {
  if constexpr (IsFirst) return U8{_mm512_permutexvar_epi8(selectors.raw, windows.raw)};
  const __mmask64 now = _mm512_testn_epi8_mask(selectors.raw, hn::Set(kU8, ByteWindows::kSkipLane).raw);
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

HIPCV_SIMD_END
