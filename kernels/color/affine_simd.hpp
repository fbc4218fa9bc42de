// The SIMD version of affine.hpp.
#pragma once

#include "common/simd/samples.hpp"
#include "kernels/color/affine.hpp"

HIPCV_SIMD_BEGIN(affine)

using Colors = std::array<F32, 3>;

HWY_INLINE F32 all(float value) { return hn::Set(kF32, value); }
HWY_INLINE F32 clamp_within(F32 values, F32 low, F32 high) { return hn::Min(hn::Max(values, low), high); }

HWY_INLINE F32 mapped(const Affine& affine, int r, const Colors& c) {
  const auto& row = affine.rows[r];
  return (all(row[1]) * c[1] + all(row[2]) * c[2] + all(row[3])) + all(row[0]) * c[0];
}

HWY_INLINE Colors mapped(const Affine& affine, const Colors& c) {
  return array_of<3>([&](auto r) HIPCV_INLINE { return mapped(affine, r, c); });
}

HIPCV_SIMD_END
