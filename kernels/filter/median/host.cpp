#include "kernels/filter/median/histogram_simd.hpp"
#include "kernels/filter/median/recipe.hpp"
#include "kernels/filter/shared/column_walk_simd.hpp"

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
OwnedStage make_for(Size reach, const PlaneSpec& plane) {
  OwnedStage filter = with_network<T>(reach, [&](auto width, auto height) HWY_ATTR -> OwnedStage {
    using Walk = MedianWalk<hn::Vec<hn::ScalableTag<T>>, decltype(width)::value, decltype(height)::value>;
    return std::make_unique<filters::HWY_NAMESPACE::ColumnWalkStage<T, Walk>>(plane, width * height / 3);
  });
  if (filter) return filter;
  return std::make_unique<HistogramMedian>(reach, plane);
}

OwnedStage host_stage(Size reach, const PlaneSpec& plane) {
  return (plane.is_deep() ? make_for<std::uint16_t> : make_for<std::uint8_t>)(reach, plane);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(median, host_stage)
