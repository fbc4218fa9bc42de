// Sums are exact. Those of the columns run from row to row, and along a row a box is the difference of two
// running totals, so no step depends on the size. Small 8-bit boxes are just added up, in 16-bit lanes.
#pragma once

#include "kernels/filter/boxblur/boxblur.hpp"

namespace hipcv::boxblur {

struct Recipe {
  Size reach;
  float inverse_area = 1;
  int middle = 0;  ///< The value that sums are measured from, so that they fit 32 bits with a sign

  constexpr int area() const { return (2 * reach.width + 1) * (2 * reach.height + 1); }
  constexpr std::uint32_t middle_sum() const { return static_cast<std::uint32_t>(middle) * area(); }

  /// For a small box this is the exact mean, rounded, so an integer division may stand in for it.
  constexpr int mean(std::uint32_t sum) const {
    return round_to_even(static_cast<float>(static_cast<int>(sum - middle_sum())) * inverse_area) + middle;
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::boxblur
