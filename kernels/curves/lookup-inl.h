// Looks up a vector of samples in a table.

#if defined(HIPCV_KERNELS_CURVES_LOOKUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HIPCV_KERNELS_CURVES_LOOKUP_INL_H
#undef HIPCV_KERNELS_CURVES_LOOKUP_INL_H
#else
#define HIPCV_KERNELS_CURVES_LOOKUP_INL_H
#endif

#include "common/simd/samples-inl.h"
#include "kernels/curves/curves.hpp"

HWY_BEFORE_NAMESPACE();
namespace hipcv::curves::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Among `Blocks` blocks of a table, by the bits of each sample that tell them apart.
template <int Blocks>
HWY_INLINE U8 look_up_blocks(const std::uint8_t* table, U8 samples, U8 low_bits) {
  if constexpr (Blocks == 1) {
    return hn::TableLookupBytes(load_blocks([&](int /*block*/) HIPCV_INLINE { return table; }), low_bits);
  } else {
    return hn::IfThenElse(hn::TestBit(samples, hn::Set(kU8, 8 * Blocks)),
                          look_up_blocks<Blocks / 2>(table + 8 * Blocks, samples, low_bits),
                          look_up_blocks<Blocks / 2>(table, samples, low_bits));
  }
}

template <class T>
HWY_INLINE U8 look_up(const std::uint8_t* table, U8 samples, [[maybe_unused]] const Shape& shape) {
  if constexpr (sizeof(T) == 2) {
    auto found = array_of<2>([&](auto i) HIPCV_INLINE {
      const I32 value =
          hn::Min(word_part<T, i>(samples, shape.low_padding), hn::Set(kI32, shape.entries - 1));
      return hn::GatherOffset(kI32, reinterpret_cast<const std::int32_t*>(table), value + value) &
             hn::Set(kI32, 0xffff);
    });
    return join_word_parts<T>(found, 0);
  } else {
#if HWY_TARGET == HWY_AVX3_DL
    const auto half = [&](const std::uint8_t* first) HIPCV_INLINE {
      return _mm512_permutex2var_epi8(load(kU8, first).raw, samples.raw, load(kU8, first + 64).raw);
    };
    return U8{_mm512_mask_blend_epi8(_mm512_movepi8_mask(samples.raw), half(table), half(table + 128))};
#else
    return look_up_blocks<16>(table, samples, samples & hn::Set(kU8, 15));
#endif
  }
}

}  // namespace hipcv::curves::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
