// The instruction sets that host kernels are built for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hipcv::simd {

/// One of Highway's HWY_* target bits.
enum class Target : std::int64_t {};

/// Those that this build has and this processor runs, best first. The last is the baseline.
std::vector<Target> supported_targets();

/// The first supported target; or, if the environment variable HIPCV_SIMD names one, that.
Target best_target();

std::string_view name_of(Target target);

}  // namespace hipcv::simd
