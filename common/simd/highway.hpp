// Highway, for the one target that this source file is being compiled for. The build compiles each SIMD
// source once for each target, and names the target in HIPCV_SIMD_TARGET.
#pragma once

#include "common/simd/config.hpp"
#include "common/simd/target.hpp"

#undef HWY_TARGET
#define HWY_TARGET HIPCV_SIMD_TARGET

#include <hwy/base.h>

// Emulated operations are loops over lanes. Inlining them all would take the compiler minutes for each
// kernel, for the sake of processors that lack SSE4.
#if HWY_TARGET == HWY_EMU128
#undef HWY_API
#define HWY_API static inline __attribute__((noinline, unused))
#undef HWY_INLINE
#define HWY_INLINE inline
#define HIPCV_ALWAYS_INLINE
#else
#define HIPCV_ALWAYS_INLINE __attribute__((always_inline))
#endif
#include <hwy/highway.h>

/// Code between these two may use the target's instructions. It is private to the source file, in a namespace
/// inside hipcv::`space`. Headers must be included before it, so that their functions run on any processor.
/// Highway's pragmas come last in both, because GCC 14 drops whatever follows them in a macro.
// NOLINTBEGIN(misc-anonymous-namespace-in-header): each target must have its own copy of a header's
// functions.
#define HIPCV_SIMD_BEGIN(space)           \
  namespace hipcv::space::HWY_NAMESPACE { \
  using namespace simd::HWY_NAMESPACE;    \
  namespace {                             \
  HWY_BEFORE_NAMESPACE();
// NOLINTEND(misc-anonymous-namespace-in-header)
#define HIPCV_SIMD_END \
  }                    \
  }                    \
  HWY_AFTER_NAMESPACE();

/// Adds this target's version of `function` to the simd::Dispatch of the same name in hipcv::`space`.
#define HIPCV_SIMD_EXPORT(space, function)               \
  static const bool HWY_CONCAT(kExported, __COUNTER__) = \
      hipcv::space::function.add(hipcv::simd::Target{HWY_TARGET}, hipcv::space::HWY_NAMESPACE::function);

/// Goes after the parameters of a lambda in vector code, which then gets the target's instructions and is
/// inlined.
#define HIPCV_INLINE HWY_ATTR HIPCV_ALWAYS_INLINE
