// canvas.hpp's blending, on vectors.

#if defined(HIPCV_KERNELS_AREAS_CANVAS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HIPCV_KERNELS_AREAS_CANVAS_INL_H
#undef HIPCV_KERNELS_AREAS_CANVAS_INL_H
#else
#define HIPCV_KERNELS_AREAS_CANVAS_INL_H
#endif

#include "common/simd/ops-inl.h"
#include "kernels/areas/canvas.hpp"

HWY_BEFORE_NAMESPACE();
namespace hipcv::areas::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

HWY_INLINE F32 share_over(F32 opacity, F32 alpha_below) {
  const F32 total = opacity + alpha_below * hn::Set(kF32, kPerLevel) * (hn::Set(kF32, 1) - opacity);
  return hn::IfThenZeroElse(opacity == hn::Zero(kF32), opacity / total);
}

}  // namespace hipcv::areas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
