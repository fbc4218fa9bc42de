// Chooses Highway's targets, and adds dispatch to a given one. It comes before any Highway header.
#pragma once

// Kernels assume fixed vectors of 16 to 64 bytes, so the scalar target cannot be the baseline. Highway avoids
// its 128-bit emulation on GCC before 12.3 for a fault in the auto-vectoriser, which our build turns off.
#define HWY_BROKEN_EMU128 0
#define HWY_WANT_AVX3_DL

#if defined(__x86_64__) && !defined(__SSSE3__)
#define HIPCV_SIMD_TARGETS (HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL)
#elif defined(__x86_64__)
#define HIPCV_SIMD_TARGETS (HWY_EMU128 | HWY_SSSE3 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL)
#else
// Every 64-bit ARM has NEON. If Highway looked for it at run time, it would ask for AES too, in a pragma that
// keeps GCC from inlining into std::array.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#define HIPCV_SIMD_TARGETS (HWY_EMU128 | HWY_BASELINE_NEON)
#endif
#define HWY_DISABLED_TARGETS (~HIPCV_SIMD_TARGETS)

/// Goes after the parameters of a lambda in vector code: it gets the target's instructions, and no call.
#define HIPCV_INLINE HWY_ATTR __attribute__((always_inline))

/// The instance of HWY_NAMESPACE::function for a simd::Target. HWY_DYNAMIC_DISPATCH has only one choice for
/// the whole process, which would keep tests from comparing targets.
#define HIPCV_FOR_TARGET(target, function)                         \
  ::hipcv::simd::choose<decltype(&HWY_STATIC_DISPATCH(function))>( \
      target, &HWY_STATIC_DISPATCH(function),                      \
      {{HWY_AVX3_DL, HWY_CHOOSE_AVX3_DL(function)},                \
       {HWY_AVX3, HWY_CHOOSE_AVX3(function)},                      \
       {HWY_AVX2, HWY_CHOOSE_AVX2(function)},                      \
       {HWY_SSE4, HWY_CHOOSE_SSE4(function)}})

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "common/simd/target.hpp"

namespace hipcv::simd {

template <class Function>
Function choose(Target target, Function baseline,
                std::initializer_list<std::pair<std::int64_t, Function>> others) {
  for (const auto& [bit, function] : others) {
    if (Target{bit} == target) return function;
  }
  return baseline;
}

}  // namespace hipcv::simd
