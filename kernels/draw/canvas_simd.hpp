// The SIMD version of the blending in canvas.hpp.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/draw/canvas.hpp"

HIPCV_SIMD_BEGIN(draw)

HWY_INLINE F32 share_over(F32 opacity, F32 alpha_below) {
  const F32 total = opacity + alpha_below * hn::Set(kF32, kPerLevel) * (hn::Set(kF32, 1) - opacity);
  return hn::IfThenZeroElse(opacity == hn::Zero(kF32), opacity / total);
}

HIPCV_SIMD_END
