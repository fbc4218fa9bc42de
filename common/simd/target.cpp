#include "common/simd/target.hpp"

#include "common/simd/config.hpp"

#include <hwy/targets.h>
#include <strings.h>

#include <cstdlib>

namespace hipcv::simd {
namespace {

constinit std::int64_t built_targets = 0;

}  // namespace

void add_built_target(Target target) noexcept { built_targets |= static_cast<std::int64_t>(target); }

std::vector<Target> supported_targets() {
  const std::int64_t runnable = hwy::SupportedTargets() | HWY_STATIC_TARGET | HWY_EMU128;
  std::vector<Target> targets;
  for (std::int64_t bits = runnable & built_targets; bits != 0; bits &= bits - 1) {
    targets.push_back(Target{bits & -bits});
  }
  return targets;
}

Target best_target() {
  static const Target best = [] {
    const std::vector<Target> targets = supported_targets();
    const char* wanted = std::getenv("HIPCV_SIMD");
    for (const Target target : targets) {
      if (wanted != nullptr && strcasecmp(wanted, hwy::TargetName(static_cast<std::int64_t>(target))) == 0) {
        return target;
      }
    }
    return targets.front();
  }();
  return best;
}

std::string_view name_of(Target target) { return hwy::TargetName(static_cast<std::int64_t>(target)); }

}  // namespace hipcv::simd
