// All in floats, row by row of the disc and from left to right. The result is the centre plus the weighted
// mean of the differences from it, so a flat area is exact. Weights are worked out, not looked up.
#pragma once

#include <array>

#include "kernels/filter/bilateral/bilateral.hpp"

namespace hipcv::bilateral {

/// A weight is 2 to some power, which goes no lower than this.
inline constexpr float kLeastPower = -60;

/// Coefficients, from the highest down, of 2^x for x from -0.5 to 0.5. They are within 2e-3 and 3e-7.
template <class T>
constexpr auto power_series() {
  if constexpr (sizeof(T) == 1) {
    return std::array<float, 3>{0.23842894F, 0.70344801F, 1.0004431F};
  } else {
    constexpr float kLinear = 0.69314697F;  // NOLINT(modernize-use-std-numbers): fitted, so not quite ln 2
    return std::array<float, 6>{0.0013276472F, 0.0096755413F, 0.055507133F, 0.24022120F, kLinear, 1.0000001F};
  }
}

struct Recipe {
  Size reach;
  std::array<int, kMaxDiameter> half_widths{};  ///< Of each row of the disc
  /// The power for a pixel is `down[dy] + across[dx] + color * L²`. These are indexed from the disc's corner.
  std::array<float, kMaxDiameter> down{};
  std::array<float, kMaxDiameter> across{};
  float color = 0;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::bilateral
