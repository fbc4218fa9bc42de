// Sums are exact. Column sums are updated from row to row, and a box's sum is the difference of two prefix
// sums along the row, so the cost is independent of the size. Small 8-bit boxes add directly in 16-bit lanes.
#pragma once

#include "kernels/filter/boxblur/boxblur.hpp"

namespace hipcv::boxblur {

struct Recipe {
  Size reach;
  float inverse_area = 1;
  int middle = 0;  ///< Subtracted from each sample, so that sums fit a signed 32-bit integer

  constexpr int area() const { return (2 * reach.width + 1) * (2 * reach.height + 1); }
  constexpr std::uint32_t middle_sum() const { return static_cast<std::uint32_t>(middle) * area(); }

  /// Returns a box's mean. For a small box it is correctly rounded, so integer division gives the same.
  constexpr int mean(std::uint32_t sum) const {
    return round_to_even(static_cast<float>(static_cast<int>(sum - middle_sum())) * inverse_area) + middle;
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::boxblur
