// Rounding and integer helpers. Being constexpr, they serve host and device code alike.
#pragma once

#include <bit>
#include <cstdint>

namespace hipcv {

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

/// How many samples cover `pixels` when one sample spans 2^`shift` of them.
constexpr int subsampled(int pixels, int shift) { return (pixels + (1 << shift) - 1) >> shift; }

/// Drops `bits` fractional bits. Halves round up, as the SIMD rounding multiplies do.
constexpr int round_shift(int value, int bits) { return (value + (1 << bits >> 1)) >> bits; }

/// std::clamp by value: device code cannot take a reference to a host constant.
template <class T>
constexpr T clamped(T value, T low, T high) {
  const T raised = value < low ? low : value;
  return raised > high ? high : raised;
}

/// Rounds to the nearest integer, ties to even, for magnitudes under 2^22, by adding 1.5 * 2^23.
constexpr int round_to_even(float value) {
  constexpr float kNoFraction = 0x1.8p23F;
  return std::bit_cast<int>(value + kNoFraction) - std::bit_cast<int>(kNoFraction);
}

/// The constants that to_half() shares with its SIMD version, to_halves().
namespace half {
inline constexpr std::int32_t kInfinity = 0x7c00;
inline constexpr std::int32_t kSmallestNormal = 113 << 23;  ///< 2^-14, as a float's bits
inline constexpr std::int32_t kRebias = 112 << 23;          ///< The difference of the exponent biases
inline constexpr float kSubnormalGrid = 0.5F;               ///< Its ulp equals that of a subnormal half
}  // namespace half

/// The bits of the nearest IEEE half, ties to even. `value` is not NaN.
constexpr std::uint16_t to_half(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const std::int32_t size = bits & 0x7fffffff;
  const std::int32_t subnormal =
      std::bit_cast<std::int32_t>(std::bit_cast<float>(size) + half::kSubnormalGrid) -
      std::bit_cast<std::int32_t>(float{half::kSubnormalGrid});
  const std::int32_t normal = (size - half::kRebias + 0xfff + ((size >> 13) & 1)) >> 13;
  const std::int32_t result = size < half::kSmallestNormal ? subnormal : clamped(normal, 0, half::kInfinity);
  return static_cast<std::uint16_t>(result | ((bits >> 16) & 0x8000));
}

}  // namespace hipcv
