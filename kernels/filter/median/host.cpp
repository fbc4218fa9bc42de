#include "common/exec/strips_simd.hpp"
#include "kernels/filter/median/histogram_simd.hpp"
#include "kernels/filter/median/recipe.hpp"

HIPCV_SIMD_BEGIN(median)

template <class V>
HWY_INLINE V lesser(V a, V b) {
  return hn::Min(a, b);
}

template <class V>
HWY_INLINE V greater(V a, V b) {
  return hn::Max(a, b);
}

#define HIPCV_NETWORK HWY_INLINE
#include "kernels/filter/median/network.hpp"

template <class T>
areas::PlannedPlane make_for(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  areas::PlannedPlane filter = with_network<T>(reach, [&](auto width, auto height) HWY_ATTR {
    using Walk = MedianWalk<hn::Vec<hn::ScalableTag<T>>, decltype(width)::value, decltype(height)::value>;
    return std::make_unique<areas::HWY_NAMESPACE::StripFilter<T, Walk>>(plane, width * height / 3, executor);
  });
  if (*filter) return filter;
  return std::make_unique<HistogramMedian>(reach, plane, executor);
}

areas::PlannedPlane host_filter(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  return (plane.is_deep() ? make_for<std::uint16_t> : make_for<std::uint8_t>)(reach, plane, executor);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(median, host_filter)
