// The stages of a row, for each SIMD target. rows.cpp takes a frame through them.
#include "kernels/resample/stages.hpp"

#include "common/simd/config.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/resample/host.cpp"
#include <hwy/foreach_target.h>

#include "kernels/resample/filter-inl.h"
#include "kernels/resample/pack-inl.h"
#include "kernels/resample/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hipcv::resample::HWY_NAMESPACE {
namespace {

template <class Value>
Stages<Value> stages_for(const Recipe& recipe) {
  Stages<Value> stages{{kWindowLanes, kWindows, window_selector},
                       blend_rows<std::uint8_t>,
                       split<Value>,
                       filter_rows,
                       mix,
                       {}};
  if (recipe.in.sample_type() == SampleType::u16) stages.blend_rows = blend_rows<std::uint16_t>;
  for (int p = 0; p < recipe.out.info().planes(); ++p) {
    stages.pack[p] = choose_packer<Value>(recipe, recipe.out.plane(p));
  }
  return stages;
}

}  // namespace
}  // namespace hipcv::resample::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hipcv::resample {

template <class Value>
Stages<Value> choose_stages(const Recipe& recipe, simd::Target target) {
  return HIPCV_FOR_TARGET(target, stages_for<Value>)(recipe);
}

template Stages<std::int16_t> choose_stages(const Recipe&, simd::Target);
template Stages<float> choose_stages(const Recipe&, simd::Target);

PairStages choose_pair_stages(simd::Target target) { return HIPCV_FOR_TARGET(target, pair_stages)(); }

}  // namespace hipcv::resample
#endif
