// Combines the samples a and b at the same position in two planes, usually a plane and a filtered copy of it.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::combine {

enum class Operation : std::uint8_t {
  difference,  ///< zero + a - b, clamped to the range from black to white
  unsharp,     ///< a + amount * (a - b), clamped, where |a - b| >= `least`; elsewhere a
  choice,      ///< `above` where a > b + bias, and elsewhere `below`
  sum,         ///< a + b - zero, clamped
  distance,    ///< zero + |a - b|, clamped
  product,     ///< zero + amount * a * b, clamped, where a stands for max(a - zero, 0), and b likewise
  magnitude,   ///< zero + sqrt(a * a + b * b), clamped, with a and b as for `product`
  least,
  greatest,
  bits_and,
  bits_or,
  bits_xor,
};

struct Outcome {
  enum class Kind : std::uint8_t { constant, sample, limit };  ///< `value`, a, or b + bias clamped

  Kind kind = Kind::constant;
  int value = 0;

  constexpr int of(int sample, int limit) const {
    return kind == Kind::constant ? value : kind == Kind::sample ? sample : limit;
  }
};

/// Levels in a recipe are in the plane's own sample values.
struct Recipe {
  Operation operation{};
  float amount = 0;
  int least = 0;
  int bias = 0;  ///< Its magnitude is at most the largest sample value.
  Outcome above{};
  Outcome below{};
  int zero_above_black = 0;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

/// The kernel takes a and b as planes 0 and 1 of its input, and may overwrite either. The plane's kept_bits()
/// are copied from a. For `choice`, b may be absent and then counts as 0, if the bias is not negative.
inline Planned plan(const Recipe& recipe, const PlaneSpec& plane, const Executor& executor) {
  return plan_backend(executor, host_stage, device_kernel, recipe, plane);
}

}  // namespace hipcv::combine
