// Clang finds this file in place of libstdc++'s own. That library's assertions call a host function, so clang
// before 21 refuses device code that uses std::clamp (from libstdc++ 14) or std::array (from 15).
#pragma once

#include_next <bits/c++config.h>

#ifdef __HIP_DEVICE_COMPILE__
#undef __glibcxx_assert
#define __glibcxx_assert(condition)
#endif
