// Looks up a vector of samples in a table.
#pragma once

#include "common/simd/samples.hpp"
#include "kernels/color/curves/curves.hpp"

HIPCV_SIMD_BEGIN(curves)

template <class T>
class Lookup;

template <>
class Lookup<std::uint16_t> {
 public:
  HWY_INLINE Lookup(const std::uint8_t* table, const Shape& shape) : table_(table), shape_(shape) {}

  HWY_INLINE U8 operator()(U8 samples) const {
    using T = std::uint16_t;
    auto found = array_of<2>([&](auto i) HIPCV_INLINE {
      const I32 value =
          hn::Min(word_part<T, i>(samples, shape_.low_padding), hn::Set(kI32, shape_.entries - 1));
      return hn::GatherOffset(kI32, reinterpret_cast<const std::int32_t*>(table_), value + value) &
             hn::Set(kI32, 0xffff);
    });
    return join_word_parts<T>(found, 0);
  }

 private:
  const std::uint8_t* table_;
  Shape shape_;
};

#if HWY_TARGET == HWY_AVX3_DL
template <>
class Lookup<std::uint8_t> {
 public:
  HWY_INLINE Lookup(const std::uint8_t* table, const Shape& /*shape*/) : table_(table) {}

  HWY_INLINE U8 operator()(U8 samples) const {
    const auto half = [&](const std::uint8_t* first) HIPCV_INLINE {
      return _mm512_permutex2var_epi8(load(kU8, first).raw, samples.raw, load(kU8, first + 64).raw);
    };
    return U8{_mm512_mask_blend_epi8(_mm512_movepi8_mask(samples.raw), half(table_), half(table_ + 128))};
  }

 private:
  const std::uint8_t* table_;
};
#else
/// A byte shuffle indexes one 16-byte block of the table, and gives zero for a negative index. So each half
/// of the table is stored as the XOR of each block with the one before. A sample then XORs together the
/// differences up to its own block.
template <>
class Lookup<std::uint8_t> {
 public:
  HWY_INLINE Lookup(const std::uint8_t* table, const Shape& /*shape*/) {
    unrolled<2 * kBlocksInHalf>([&](auto b) HIPCV_INLINE {
      const auto block = load(kBlock, table + 16 * b);
      store(b % kBlocksInHalf == 0 ? block : block ^ load(kBlock, table + 16 * b - 16), &changes_[16 * b]);
    });
  }

  HWY_INLINE U8 operator()(U8 samples) const { return (*this)(std::array{samples})[0]; }

  /// Loading the blocks takes as long as the shuffles, so several vectors should share them.
  template <std::size_t Count>
  HWY_INLINE std::array<U8, Count> operator()(const std::array<U8, Count>& samples) const {
    const hn::ScalableTag<std::int8_t> d;
    auto indices = array_of<Count>([&](auto v) HIPCV_INLINE { return samples[v] & hn::Set(kU8, 0x7f); });
    auto halves = array_of<2 * Count>([](auto /*i*/) HIPCV_INLINE { return hn::Zero(kU8); });
#pragma GCC unroll 1  // Or GCC does all the shuffles first, and runs out of registers
    for (std::size_t b = 0; b < kBlocksInHalf; ++b) {
      auto blocks = array_of<2>(
          [&](auto h) HIPCV_INLINE { return hn::LoadDup128(kU8, &changes_[16 * (h * kBlocksInHalf + b)]); });
      unrolled<Count>([&](auto v) HIPCV_INLINE {
#ifdef HIPCV_X86
        const U8 selectors = indices[v];  // The x86 shuffle ignores bits 4 to 6
#else
        const U8 selectors = indices[v] & hn::Set(kU8, 0x8f);
#endif
        unrolled<2>([&](auto h) HIPCV_INLINE {
          halves[2 * v + h] = halves[2 * v + h] ^ hn::TableLookupBytesOr0(blocks[h], selectors);
        });
        indices[v] = hn::BitCast(kU8, hn::SaturatedSub(hn::BitCast(d, indices[v]), hn::Set(d, 16)));
      });
    }
    return array_of<Count>([&](auto v) HIPCV_INLINE {
      const auto is_high = hn::RebindMask(kU8, hn::BitCast(d, samples[v]) < hn::Zero(d));
      return hn::IfThenElse(is_high, halves[2 * v + 1], halves[2 * v]);
    });
  }

 private:
  static constexpr int kBlocksInHalf = 8;

  alignas(16) std::array<std::uint8_t, 256> changes_;
};
#endif

HIPCV_SIMD_END
