// Makes each sample from those at the same place in two planes: usually a plane and its filtered self.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::combine {

enum class Operation : std::uint8_t {
  difference,  ///< zero + a - b, within the range
  unsharp,     ///< a + amount * (a - b) within the range, where they differ by `least` or more; elsewhere a
  choice,      ///< `above` where a > b + bias, and elsewhere `below`
  sum,         ///< a + b - zero, within the range
  distance,    ///< zero + |a - b|, within the range
  product,     ///< zero + amount * a * b, within the range, for a and b counted from zero and not below it
  magnitude,   ///< zero + sqrt(a * a + b * b), likewise
  least,
  greatest,
  bits_and,
  bits_or,
  bits_xor,
};

struct Outcome {
  enum class Kind : std::uint8_t { constant, sample, limit };  ///< `value`, a, or b + bias within the range

  Kind kind = Kind::constant;
  int value = 0;

  constexpr int of(int sample, int limit) const {
    return kind == Kind::constant ? value : kind == Kind::sample ? sample : limit;
  }
};

/// All in the plane's own values.
struct Recipe {
  Operation operation{};
  float amount = 0;
  int least = 0;
  int bias = 0;  ///< No larger than a sample can be, either way
  Outcome above{};
  Outcome below{};
  int zero_above_black = 0;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

/// The kernel takes a and b as planes 0 and 1 of its input, and may write over either. The kept channel is
/// a's. For a choice, b may be absent, and then counts as 0; the bias must then not be negative.
inline Planned plan(const Recipe& recipe, const PlaneSpec& plane, const Executor& executor) {
  return plan_backend(executor, host_stage, device_kernel, recipe, plane);
}

}  // namespace hipcv::combine
