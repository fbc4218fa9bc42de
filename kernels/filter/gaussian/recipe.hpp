// The blur is a vertical pass, then a horizontal one. Each pass adds the two samples at the same distance
// from the centre, and then applies their weight. The centre counts as such a pair, at half its weight.
//
// 8-bit planes with a small radius use 16-bit lanes: each product is truncated, to 7 fractional bits in the
// first pass and 8 in the second. All other cases use floats, summed from the centre outwards.
#pragma once

#include <array>

#include "kernels/filter/gaussian/gaussian.hpp"

namespace hipcv::gaussian {

inline constexpr int kMaxReach = kMaxSize / 2;

/// Up to this radius, the truncation errors in 16-bit lanes total less than a third of an 8-bit level.
inline constexpr int kMaxShortReach = 48;

struct Axis {
  int reach = 0;
  std::array<float, kMaxReach + 1> weights{};
  std::array<std::uint16_t, kMaxShortReach + 1> short_weights{};  ///< Times 2^17; multiples of 4
};

struct Recipe {
  Axis down;
  Axis across;
  bool is_short = false;

  /// Returns the second pass's initial sum: half a level, plus half the largest total truncation error.
  constexpr int short_rounding() const { return 128 + down.reach + 1 + (across.reach + 1) / 2; }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::gaussian
