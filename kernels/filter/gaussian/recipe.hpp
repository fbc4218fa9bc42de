// Down the columns, then along the rows. Each pass adds the two samples at a distance, and then weighs them.
// The centre counts as such a pair, at half its weight.
//
// 8-bit planes with a short reach stay in 16-bit lanes: each product is cut off by itself, to 7 fractional
// bits in the first pass and 8 in the second. The rest is floats, summed from the centre outwards.
#pragma once

#include <array>

#include "kernels/filter/gaussian/gaussian.hpp"

namespace hipcv::gaussian {

inline constexpr int kMaxReach = kMaxSize / 2;

/// Up to here, what is cut off cannot add up to a third of a level.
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

  /// Where the second pass's sum starts: half a level, and half of all that can be cut off.
  constexpr int short_rounding() const { return 128 + down.reach + 1 + (across.reach + 1) / 2; }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::gaussian
