// The filter sums in floats, row by row of the disc and from left to right. The result is the centre plus the
// weighted mean of the differences from it, so a flat area is exact. Weights use no lookup table.
#pragma once

#include <array>

#include "kernels/filter/bilateral/bilateral.hpp"

namespace hipcv::bilateral {

/// A weight is a power of 2, and its exponent is clamped to this minimum.
inline constexpr float kLeastPower = -60;

/// Returns a polynomial for 2^x on [-0.5, 0.5], highest term first. Its error is 2e-3 for bytes, else 3e-7.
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
  /// A weight's exponent is `down[dy] + across[dx] + color * L²`, with dx and dy from the top left corner.
  std::array<float, kMaxDiameter> down{};
  std::array<float, kMaxDiameter> across{};
  float color = 0;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::bilateral
