// Small windows go through the sorting networks of network.h, and larger ones through histograms.
#pragma once

#include "kernels/filter/median/median.hpp"

namespace hipcv::median {

/// Returns `choose(width, height)`, as constants, if there is a network for the window; or else null.
/// The windows that are not square are those of 4:2:2 chroma, which has only 8 bits.
template <class T, std::size_t Index = 0, class Choose>
areas::PlannedPlane with_network(Size reach, const Choose& choose) {
  constexpr std::array<Size, 5> kWindows{{{3, 3}, {5, 5}, {7, 7}, {1, 3}, {3, 5}}};
  if constexpr (Index == (sizeof(T) == 1 ? kWindows.size() : 2)) {
    return nullptr;
  } else {
    constexpr int kWidth = kWindows[Index].width;
    constexpr int kHeight = kWindows[Index].height;
    if (reach != Size{kWidth / 2, kHeight / 2}) return with_network<T, Index + 1>(reach, choose);
    return choose(std::integral_constant<int, kWidth>(), std::integral_constant<int, kHeight>());
  }
}

inline simd::Dispatch<areas::PlannedPlane(Size reach, const areas::PlaneSpec& plane,
                                          const Executor& executor)>
    host_filter;
HIPCV_DEVICE_FACTORY areas::PlannedPlane device_filter(Size reach, const areas::PlaneSpec& plane,
                                                       gpu::Stream& stream);

}  // namespace hipcv::median
