// The SIMD version of the blending in canvas.hpp.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/draw/canvas.hpp"

HIPCV_SIMD_BEGIN(draw)

HWY_INLINE F32 share_over(F32 opacity, F32 alpha_below) {
  const F32 total = opacity + alpha_below * hn::Set(kF32, kPerLevel) * (hn::Set(kF32, 1) - opacity);
  return hn::IfThenZeroElse(opacity == hn::Zero(kF32), opacity / total);
}

/// Rounds towards zero. The lanes must fit an int.
HWY_INLINE I32 truncated(F32 values) {
#ifdef HIPCV_X86
  return I32{HIPCV_X86(cvttps_epi32)(values.raw)};
#else
  return hn::ConvertTo(kI32, values);
#endif
}

/// Returns the index of each lane's pixel in a run of interleaved samples, for the lanes from `sample` on.
HWY_INLINE F32 pixels_of_lanes(int sample, float per_channel) {
  constexpr auto kCentre = [](int i) { return i + 0.5; };
  const F32 centres = hn::Set(kF32, static_cast<float>(sample)) + table<float, kCentre>();
  return hn::Floor(centres * hn::Set(kF32, per_channel));
}

HIPCV_SIMD_END
