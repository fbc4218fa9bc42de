// Vector types, row tails, and the operations that Highway 1.0.3 lacks.
// A "block" is 16 bytes of a vector: x86 shuffles and packs work within each.
// A local array or struct of vectors that a function returns must not be const, or GCC keeps it on the stack.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "common/exec/aligned_buffer.hpp"
#include "common/numbers.hpp"
#include "common/simd/highway.hpp"

// HIPCV_X86(name) is the intrinsic of that name at this target's width.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
#define HIPCV_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define HIPCV_X86(name) _mm256_##name
#elif HWY_TARGET == HWY_SSE4
#define HIPCV_X86(name) _mm_##name
#endif

HIPCV_SIMD_BEGIN(simd)

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::uint8_t> kU8;
inline constexpr hn::ScalableTag<std::uint16_t> kU16;
inline constexpr hn::ScalableTag<std::int16_t> kI16;
inline constexpr hn::ScalableTag<std::int32_t> kI32;
inline constexpr hn::ScalableTag<float> kF32;
inline constexpr hn::Full128<std::uint8_t> kBlock;

using U8 = hn::Vec<decltype(kU8)>;
using U16 = hn::Vec<decltype(kU16)>;
using I16 = hn::Vec<decltype(kI16)>;
using I32 = hn::Vec<decltype(kI32)>;
using F32 = hn::Vec<decltype(kF32)>;

inline constexpr int kVectorBytes = HWY_MAX_BYTES;
inline constexpr int kBlocks = kVectorBytes / 16;
inline constexpr int kLineBytes = kCacheLine;

template <class T>
inline constexpr int kLanes = kVectorBytes / static_cast<int>(sizeof(T));

/// Calls `body(i)` for each i below `Count`, as a compile-time constant: arrays of vectors stay in registers.
template <std::size_t Count, class Body>
HWY_INLINE void unrolled(const Body& body) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(body);
    body(std::integral_constant<std::size_t, Count - 1>());
  }
}

template <class Make, std::size_t... Index>
HWY_INLINE auto array_of(const Make& make, std::index_sequence<Index...> /*indices*/) {
  return std::array{make(std::integral_constant<std::size_t, Index>())...};
}

/// Returns the array {make(0), make(1), ...}.
template <std::size_t Count, class Make>
HWY_INLINE auto array_of(const Make& make) {
  return array_of(make, std::make_index_sequence<Count>());
}

/// Returns a local copy of the first `Count` values, which the compiler need not reload after every store.
template <std::size_t Count, class T>
HWY_INLINE std::array<T, Count> first_of(const T* values) {
  return array_of<Count>([&](auto i) HIPCV_INLINE { return values[i]; });
}

/// How much of a vector lies inside the row: all of it, or the first `count` lanes or pixels.
struct Whole {};
struct Part {
  int count;
};

/// Calls `body(x, extent)` for each `Step` of `count` items. `extent` is Whole, or a Part for the tail.
template <int Step, class Body>
HWY_INLINE void for_each_vector(int count, const Body& body) {
  int x = 0;
  for (; x + Step <= count; x += Step) body(x, Whole{});
  if (x < count) body(x, Part{count - x});
}

/// Does the same for the items from `begin` to `end`.
template <int Step, class Body>
HWY_INLINE void for_each_vector(int begin, int end, const Body& body) {
  for_each_vector<Step>(end - begin, [&](int x, auto extent) HIPCV_INLINE { body(begin + x, extent); });
}

/// Loads from any address. Lanes past a Part are zero, and their memory is not touched.
template <class D>
HWY_INLINE hn::Vec<D> load(D d, const void* from, Whole /*extent*/ = {}) {
  const hn::Repartition<std::uint8_t, D> bytes;
  return hn::BitCast(d, hn::LoadU(bytes, static_cast<const std::uint8_t*>(from)));
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const void* from, Part part) {
  const std::size_t size = part.count * sizeof(hn::TFromD<D>);
#if HWY_MAX_BYTES == 64
  const hn::Repartition<std::uint8_t, D> bytes;
  return hn::BitCast(d,
                     hn::MaskedLoad(hn::FirstN(bytes, size), bytes, static_cast<const std::uint8_t*>(from)));
#else
  std::array<std::uint8_t, kVectorBytes> padded{};
  std::memcpy(padded.data(), from, size);
  return load(d, padded.data());
#endif
}

template <class V>
HWY_INLINE void store(V vector, void* to, Whole /*extent*/ = {}) {
  const hn::Repartition<std::uint8_t, hn::DFromV<V>> bytes;
  hn::StoreU(hn::BitCast(bytes, vector), bytes, static_cast<std::uint8_t*>(to));
}

template <class V>
HWY_INLINE void store(V vector, void* to, Part part) {
  const std::size_t size = part.count * sizeof(hn::TFromV<V>);
#if HWY_MAX_BYTES == 64
  const hn::Repartition<std::uint8_t, hn::DFromV<V>> bytes;
  hn::BlendedStore(hn::BitCast(bytes, vector), hn::FirstN(bytes, size), bytes,
                   static_cast<std::uint8_t*>(to));
#else
  std::array<std::uint8_t, kVectorBytes> padded;
  store(vector, padded.data());
  std::memcpy(to, padded.data(), size);
#endif
}

/// Prefetches `Bytes` at `address + ahead`, which need not be valid memory. Frames outgrow a core's caches,
/// and the hardware prefetchers of server processors do not run far enough ahead. Prefetch output too, since
/// a cache line is read before it is written.
template <int Bytes = kVectorBytes>
HWY_INLINE void prefetch(const void* address, std::ptrdiff_t ahead = 2048) {
  unrolled<divide_up(Bytes, kLineBytes)>([&](auto line) HIPCV_INLINE {
    const std::uintptr_t wanted = reinterpret_cast<std::uintptr_t>(address) + ahead + line * kLineBytes;
    __builtin_prefetch(reinterpret_cast<const void*>(wanted));  // NOLINT(performance-no-int-to-ptr)
  });
}

/// A vector whose block b is the 16 bytes at `address(b)`.
template <class Address>
HWY_INLINE U8 load_blocks(const Address& address) {
  const auto block = [&](int b) HIPCV_INLINE { return load(kBlock, address(b)); };
#if HWY_MAX_BYTES == 64
  const __m512i low = _mm512_inserti32x4(_mm512_broadcast_i32x4(block(0).raw), block(1).raw, 1);
  return U8{_mm512_inserti32x4(_mm512_inserti32x4(low, block(2).raw, 2), block(3).raw, 3)};
#elif HWY_MAX_BYTES == 32
  return hn::Combine(kU8, block(1), block(0));
#else
  return block(0);
#endif
}

/// A vector whose 64-bit lane i is the 8 bytes at `address(i)`. Broadcasting loads and blends leave the
/// shuffle ports free.
template <class Address>
HWY_INLINE U8 load_half_blocks(const Address& address) {
  const hn::ScalableTag<std::uint64_t> d;
  const auto lane = [&](int i) HIPCV_INLINE {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, address(i), sizeof bytes);
    return hn::Set(d, bytes);
  };
  auto all = hn::OddEven(lane(1), lane(0));
#if HWY_MAX_BYTES == 64
  unrolled<6>([&](auto i)
                  HIPCV_INLINE { all.raw = _mm512_mask_blend_epi64(4 << i, all.raw, lane(i + 2).raw); });
#elif HWY_MAX_BYTES == 32
  all = hn::ConcatUpperLower(d, hn::OddEven(lane(3), lane(2)), all);
#endif
  return hn::BitCast(kU8, all);
}

template <class V>
HWY_INLINE auto first_block(V vector) {
  if constexpr (sizeof(V) > 16) {
    return first_block(hn::LowerHalf(vector));
  } else {
    return vector;
  }
}

/// Returns a constant vector whose lane i is `Lane(i)`.
template <class T, auto Lane>
HWY_INLINE auto table() {
  alignas(kVectorBytes) static constexpr auto kValues = [] {
    std::array<T, kLanes<T>> values{};
    for (int i = 0; i < kLanes<T>; ++i) values[i] = static_cast<T>(Lane(i));
    return values;
  }();
  return hn::Load(hn::ScalableTag<T>(), kValues.data());
}

/// Returns `even` and `odd` as the two halves of every 32-bit lane, as factors for add_pair_products().
HWY_INLINE I16 broadcast_pair(int even, int odd) {
  const auto both = static_cast<std::uint32_t>(odd) << 16 | static_cast<std::uint16_t>(even);
  return hn::BitCast(kI16, hn::Set(kI32, static_cast<std::int32_t>(both)));
}

HWY_INLINE I16 broadcast_pair(const std::int16_t* pair) {
  std::int32_t both = 0;
  std::memcpy(&both, pair, sizeof both);
  return hn::BitCast(kI16, hn::Set(kI32, both));
}

/// sum[i] + a[2i] * b[2i] + a[2i + 1] * b[2i + 1]
HWY_INLINE I32 add_pair_products(I32 sum, I16 a, I16 b) {
#ifdef HIPCV_X86
  return sum + I32{HIPCV_X86(madd_epi16)(a.raw, b.raw)};
#else
  I32 rest = hn::Zero(kI32);
  const I32 first = hn::ReorderWidenMulAccumulate(kI32, a, b, hn::Zero(kI32), rest);
  return sum + hn::RearrangeToOddPlusEven(first, rest);
#endif
}

/// bytes[2i] + bytes[2i + 1]
HWY_INLINE I16 add_byte_pairs(U8 bytes) {
#ifdef HIPCV_X86
  return I16{HIPCV_X86(maddubs_epi16)(bytes.raw, hn::Set(kU8, 1).raw)};
#else
  const U16 pairs = hn::BitCast(kU16, bytes);
  return hn::BitCast(kI16, (pairs & hn::Set(kU16, 0xff)) + hn::ShiftRight<8>(pairs));
#endif
}

/// The lanes must be unsigned.
template <class V>
HWY_INLINE V absolute_difference(V a, V b) {
  return hn::SaturatedSub(a, b) | hn::SaturatedSub(b, a);
}

/// Saturates to half the width. Each block holds a's block, then b's, which undoes InterleaveLower and Upper.
HWY_INLINE I16 narrow_blocks(I32 a, I32 b) {
#ifdef HIPCV_X86
  return I16{HIPCV_X86(packs_epi32)(a.raw, b.raw)};
#else
  const hn::Half<decltype(kI16)> half;
  return hn::Combine(kI16, hn::DemoteTo(half, b), hn::DemoteTo(half, a));
#endif
}

HWY_INLINE U8 narrow_blocks(I16 a, I16 b) {
#ifdef HIPCV_X86
  return U8{HIPCV_X86(packus_epi16)(a.raw, b.raw)};
#else
  const hn::Half<decltype(kU8)> half;
  return hn::Combine(kU8, hn::DemoteTo(half, b), hn::DemoteTo(half, a));
#endif
}

/// Saturates to half the width: all of a, then all of b.
template <class V>
HWY_INLINE auto narrow(V a, V b) {
  const auto blocks = narrow_blocks(a, b);
#if HWY_MAX_BYTES == 64
  return decltype(blocks){_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), blocks.raw)};
#elif HWY_MAX_BYTES == 32
  return decltype(blocks){_mm256_permute4x64_epi64(blocks.raw, 0b11'01'10'00)};
#else
  return blocks;
#endif
}

/// Saturates to bytes: even[0], odd[0], even[1] and so on.
HWY_INLINE U8 narrow_alternating(I16 even, I16 odd) {
  constexpr auto kSource = [](int i) { return i % 16 / 2 + i % 2 * 8; };
  return hn::TableLookupBytes(narrow_blocks(even, odd), table<std::uint8_t, kSource>());
}

/// A window is the widest run of 16-bit lanes within which one instruction can move any lane anywhere.
inline constexpr int kWindowLanes = kVectorBytes == 64 ? 32 : 8;
inline constexpr int kWindows = kLanes<std::int16_t> / kWindowLanes;

/// Returns the value in gather_windows()'s `selectors` that picks lane `lane` of a window.
constexpr std::int16_t window_selector(int lane) {
  return static_cast<std::int16_t>(kWindowLanes == 32 ? lane : 2 * lane | (2 * lane + 1) << 8);
}

/// Fills window w of the result by shuffling the kWindowLanes values at `row + starts[w]` with `selectors`.
HWY_INLINE I16 gather_windows(const std::int16_t* row, const std::int32_t* starts, I16 selectors) {
#if HWY_MAX_BYTES == 64
  return I16{_mm512_permutexvar_epi16(selectors.raw, load(kI16, row + starts[0]).raw)};
#else
  const U8 windows = load_blocks([&](int w) HIPCV_INLINE { return row + starts[w]; });
  return hn::BitCast(kI16, hn::TableLookupBytes(windows, hn::BitCast(kU8, selectors)));
#endif
}

/// hipcv::to_half() of each lane. Highway's own fallback truncates.
HWY_INLINE auto to_halves(F32 values) {
  const hn::Rebind<std::uint16_t, decltype(kF32)> halves;
#if defined(HIPCV_X86) && HWY_MAX_BYTES >= 32
  return hn::Vec<decltype(halves)>{HIPCV_X86(cvtps_ph)(values.raw, _MM_FROUND_TO_NEAREST_INT)};
#else
  const auto set = [](std::int32_t value) HIPCV_INLINE { return hn::Set(kI32, value); };
  const F32 grid = hn::Set(kF32, half::kSubnormalGrid);
  const I32 size = hn::BitCast(kI32, hn::Abs(values));
  const I32 subnormal = hn::BitCast(kI32, hn::Abs(values) + grid) - hn::BitCast(kI32, grid);
  const I32 normal =
      hn::ShiftRight<13>(size + set(0xfff - half::kRebias) + (hn::ShiftRight<13>(size) & set(1)));
  const I32 result =
      hn::IfThenElse(size < set(half::kSmallestNormal), subnormal, hn::Min(normal, set(half::kInfinity)));
  return hn::DemoteTo(halves, result | (hn::ShiftRight<16>(hn::BitCast(kI32, values)) & set(0x8000)));
#endif
}

HIPCV_SIMD_END
