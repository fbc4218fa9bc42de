// Small windows go through the sorting networks of network.hpp, and larger ones through histograms.
#pragma once

#include "kernels/filter/median/median.hpp"

namespace hipcv::median {

/// Returns `choose(width, height)`, called with integral constants, or null if the window has no network. The
/// windows that are not square are for 4:2:2 chroma. Only 8-bit samples have the last one.
template <class T, std::size_t Index = 0, class Choose>
auto with_network(Size reach, const Choose& choose) {
  constexpr std::array<Size, 5> kWindows{{{3, 3}, {5, 5}, {1, 3}, {3, 5}, {7, 7}}};
  if constexpr (Index == (sizeof(T) == 1 ? kWindows.size() : 4)) {
    return decltype(choose(std::integral_constant<int, 3>(), std::integral_constant<int, 3>()))(nullptr);
  } else {
    constexpr int kWidth = kWindows[Index].width;
    constexpr int kHeight = kWindows[Index].height;
    if (reach != Size{kWidth / 2, kHeight / 2}) return with_network<T, Index + 1>(reach, choose);
    return choose(std::integral_constant<int, kWidth>(), std::integral_constant<int, kHeight>());
  }
}

inline simd::Dispatch<OwnedStage(Size reach, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(Size reach, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::median
