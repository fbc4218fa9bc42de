#include "common/simd/config.hpp"
#include "kernels/median/recipe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/median/host.cpp"
#include <hwy/foreach_target.h>

#include "kernels/areas/strips-inl.h"
#include "kernels/median/histogram-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hipcv::median::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

template <class V>
HWY_INLINE V lesser(V a, V b) {
  return hn::Min(a, b);
}

template <class V>
HWY_INLINE V greater(V a, V b) {
  return hn::Max(a, b);
}

#undef HIPCV_NETWORK
#define HIPCV_NETWORK HWY_INLINE
#include "kernels/median/network.h"

template <class T>
areas::PlannedPlane make_for(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  areas::PlannedPlane filter = with_network<T>(reach, [&](auto width, auto height) HWY_ATTR {
    using Walk = MedianWalk<hn::Vec<hn::ScalableTag<T>>, decltype(width)::value, decltype(height)::value>;
    return std::make_unique<areas::HWY_NAMESPACE::StripFilter<T, Walk>>(plane, width * height / 3, executor);
  });
  if (*filter) return filter;
  return std::make_unique<HistogramMedian>(reach, plane, executor);
}

areas::PlannedPlane make_filter(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  return (plane.is_deep() ? make_for<std::uint16_t> : make_for<std::uint8_t>)(reach, plane, executor);
}

}  // namespace
}  // namespace hipcv::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hipcv::median {

areas::PlannedPlane host_filter(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  return HIPCV_FOR_TARGET(executor.target, make_filter)(reach, plane, executor);
}

}  // namespace hipcv::median
#endif
