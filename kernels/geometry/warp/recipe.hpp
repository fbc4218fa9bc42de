// The exact arithmetic of a warp. Both back ends follow it, and so give the same bytes.
//
// A sample is the weighted sum of Taps x Taps inputs, rounded once. Weights have kFractionBits fractional
// bits, and always sum to kOne, which keeps flat areas flat at any depth.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "common/exec/chain.hpp"
#include "kernels/geometry/warp/positions.hpp"

namespace hipcv::warp {

/// Adding this offset to a position makes its integer part the index of the first tap.
template <int Taps>
inline constexpr int kToFirstTap = Taps == 1   ? kOne / 2
                                   : Taps == 2 ? 0
                                               : -kOne;

/// A rounding Q15 multiply: the scalar equivalent of Highway's MulFixedPoint15().
constexpr int multiply_q15(int a, int b) { return round_shift(a * b, 15); }

inline constexpr int kCubicA = -3 * (1 << 15) / 4;
inline constexpr int kQuarter = (1 << 15) / 4;

constexpr std::array<int, 4> cubic_weights(int fraction) {
  const int both = multiply_q15(2 * fraction, kOne - fraction);  // t (1 - t)
  const int far = multiply_q15(2 * fraction, both);              // t t (1 - t)
  const int near = both - far;
  const int first = multiply_q15(near, kCubicA);
  const int second = kOne - fraction + near - multiply_q15(far, kQuarter);
  const int last = multiply_q15(far, kCubicA);
  return {first, second, kOne - first - second - last, last};
}

/// Returns the weights of the Taps x Taps inputs for a position, in row-major order.
template <int Taps>
constexpr std::array<int, Taps * Taps> weights_at(Position position) {
  const int x = position.x & (kOne - 1);
  const int y = position.y & (kOne - 1);
  if constexpr (Taps == 2) {
    const int both = multiply_q15(2 * x, y);
    return {kOne - x - y + both, x - both, y - both, both};
  } else {
    const std::array across = cubic_weights(x);
    const std::array down = cubic_weights(y);
    std::array<int, 16> weights{};
    int missing = kOne;
    for (int i = 0; i < 16; ++i) {
      weights[i] = multiply_q15(across[i % 4], 2 * down[i / 4]);
      missing -= weights[i];
    }
    weights[5] += missing;
    return weights;
  }
}

struct Plane {
  View from;
  View to;
  std::uint32_t color = 0;  ///< The border colour, from plane_pixel()
};

/// The settings that all planes share.
struct Sampling {
  Border border{};
  int low_padding = 0;
  int max_value = 0;
};

/// Returns whether 32-bit offsets can address the plane. If not, all samples take the slower border path.
inline bool offsets_fit(const View& plane) {
  return (std::abs(plane.row_stride) + plane.row_bytes()) * (plane.height + 1) <=
         std::numeric_limits<int>::max();
}

struct Recipe {
  Layout out;
  Interpolation interpolation{};
  Sampling sampling;
  std::array<std::uint32_t, kMaxPlanes> colors{};
  std::array<Positions, 3> positions{};      ///< For each of the format's plane_groups()
  std::shared_ptr<const PositionMap> map{};  ///< Owns the tiles that `positions` points to, if any.

  /// Returns `choose(kind, taps)`, for a plane's PixelKind and an integral constant.
  template <class Choose>
  auto choose_for(int plane, const Choose& choose) const {
    return for_pixel_kind(out.plane(plane), [&](auto kind) {
      return std::array{choose(kind, std::integral_constant<int, 1>()),
                        choose(kind, std::integral_constant<int, 2>()),
                        choose(kind, std::integral_constant<int, 4>())}[static_cast<int>(interpolation)];
    });
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const DeviceTables& tables,
                                           gpu::Stream& stream);

/// Plans a recipe on a GPU, which reads its own copy of any map.
Planned plan_on_device(Recipe recipe, gpu::Stream& stream, const DeviceTables& tables);

}  // namespace hipcv::warp
