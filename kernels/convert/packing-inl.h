// Reads and writes one vector of pixels in any 8-bit packing.

#if defined(HIPCV_KERNELS_CONVERT_PACKING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HIPCV_KERNELS_CONVERT_PACKING_INL_H
#undef HIPCV_KERNELS_CONVERT_PACKING_INL_H
#else
#define HIPCV_KERNELS_CONVERT_PACKING_INL_H
#endif

#include "common/simd/pixels-inl.h"
#include "kernels/convert/recipe.hpp"

HWY_BEFORE_NAMESPACE();
namespace hipcv::convert::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// The start of a row in the plane of each colour component.
using Row = std::array<std::uint8_t*, 3>;

/// Three colours and alpha.
using FullPixels = std::array<U8, 4>;

struct SubsampledPixels {
  U8 luma;
  U8 chroma;  ///< U, V, U, V...
};

HWY_INLINE U8 swap_pairs(U8 bytes) {
  return hn::TableLookupBytes(bytes, table<std::uint8_t, [](int i) { return i % 16 ^ 1; }>());
}

HWY_INLINE FullPixels read_full(const Side& side, const Row& row, std::ptrdiff_t x) {
  const U8 opaque = hn::Set(kU8, 255);
  FullPixels v;
  if (side.packing == Packing::packed4) {
    v = load_pixels<std::uint8_t, 4>(row[0] + 4 * x);
    if (side.color_last) v = {v[1], v[2], v[3], v[0]};
  } else if (side.packing == Packing::packed3) {
    const auto colors = load_pixels<std::uint8_t, 3>(row[0] + 3 * x);
    v = {colors[0], colors[1], colors[2], opaque};
  } else {  // Grey is three planes in one place
    v = {load(kU8, row[0] + x), load(kU8, row[1] + x), load(kU8, row[2] + x), opaque};
  }
  if (side.reversed) v = {v[2], v[1], v[0], v[3]};
  return v;
}

HWY_INLINE void write_full(const Side& side, FullPixels v, const Row& row, std::ptrdiff_t x) {
  if (side.reversed) v = {v[2], v[1], v[0], v[3]};
  if (side.packing == Packing::packed4) {
    if (side.color_last) v = {v[3], v[0], v[1], v[2]};
    store_pixels(v, row[0] + 4 * x);
  } else if (side.packing == Packing::packed3) {
    store_pixels(std::array{v[0], v[1], v[2]}, row[0] + 3 * x);
  } else {
    store(v[0], row[0] + x);
    if (side.packing == Packing::gray) return;
    store(v[1], row[1] + x);
    store(v[2], row[2] + x);
  }
}

HWY_INLINE SubsampledPixels read_subsampled(const Side& side, const Row& row, std::ptrdiff_t x) {
  if (side.packing == Packing::packed422) {
    const auto v = load_pixels<std::uint8_t, 2>(row[0] + 2 * x);
    return side.color_last ? SubsampledPixels{v[1], v[0]} : SubsampledPixels{v[0], v[1]};
  }
  const U8 luma = load(kU8, row[0] + x);
  if (side.packing == Packing::semi_planar) {
    const U8 chroma = load(kU8, row[1] + x);
    return {luma, side.reversed ? swap_pairs(chroma) : chroma};
  }
  const auto widened = [&](int c) HIPCV_INLINE {
    return hn::PromoteTo(kU16, load(hn::Half<decltype(kU8)>(), row[c] + x / 2));
  };
  return {luma, hn::BitCast(kU8, widened(1) | hn::ShiftLeft<8>(widened(2)))};
}

HWY_INLINE void write_subsampled(const Side& side, const SubsampledPixels& v, const Row& row,
                                 std::ptrdiff_t x) {
  if (side.packing == Packing::packed422) {
    store_pixels(side.color_last ? std::array{v.chroma, v.luma} : std::array{v.luma, v.chroma},
                 row[0] + 2 * x);
    return;
  }
  store(v.luma, row[0] + x);
  if (side.packing == Packing::semi_planar) {
    store(side.reversed ? swap_pairs(v.chroma) : v.chroma, row[1] + x);
    return;
  }
  const U16 pairs = hn::BitCast(kU16, v.chroma);
  const U8 halves =
      narrow(hn::BitCast(kI16, pairs & hn::Set(kU16, 0xff)), hn::BitCast(kI16, hn::ShiftRight<8>(pairs)));
  const hn::Half<decltype(kU8)> half;
  store(hn::LowerHalf(half, halves), row[1] + x / 2);
  store(hn::UpperHalf(half, halves), row[2] + x / 2);
}

}  // namespace hipcv::convert::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
