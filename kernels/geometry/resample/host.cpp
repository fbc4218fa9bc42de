// Compiles the steps of host/steps.hpp for each SIMD target. host/rows.cpp runs them on each row of a frame.
#include "kernels/geometry/resample/host/steps.hpp"

#include "kernels/geometry/resample/host/coarse_simd.hpp"
#include "kernels/geometry/resample/host/filter_simd.hpp"
#include "kernels/geometry/resample/host/pack_simd.hpp"
#include "kernels/geometry/resample/host/pairs_simd.hpp"

HIPCV_SIMD_BEGIN(resample)

template <class Value>
Steps<Value> steps_for(const Recipe& recipe) {
  Steps<Value> steps{{kWindowLanes, kWindows, window_selector},
                     blend_rows<std::uint8_t>,
                     split<Value>,
                     filter_rows,
                     mix,
                     dither<Value>,
                     {}};
  if (recipe.in.sample_type() == SampleType::u16) steps.blend_rows = blend_rows<std::uint16_t>;
  for (int p = 0; p < recipe.out.info().planes(); ++p) {
    steps.pack[p] = choose_packer<Value>(recipe, recipe.out.plane(p));
  }
  return steps;
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(resample, steps_for<std::int16_t>)
HIPCV_SIMD_EXPORT(resample, steps_for<float>)
HIPCV_SIMD_EXPORT(resample, pair_steps)
HIPCV_SIMD_EXPORT(resample, coarse_steps)
