// Configures Highway. This header must come before any of Highway's own.
#pragma once

// Kernels assume fixed vectors of 16 to 64 bytes, so the scalar target cannot be the baseline. Highway avoids
// its 128-bit emulation on GCC before 12.3 for a fault in the auto-vectoriser, which our build turns off.
#define HWY_BROKEN_EMU128 0
#define HWY_WANT_AVX3_DL

#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL))
#else
// Every 64-bit ARM has NEON. If Highway looked for it at run time, it would ask for AES too, in a pragma that
// keeps GCC from inlining into std::array.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#define HWY_DISABLED_TARGETS (~(HWY_EMU128 | HWY_BASELINE_NEON))
#endif

#include <hwy/detect_targets.h>
