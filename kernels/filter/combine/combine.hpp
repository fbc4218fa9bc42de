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
  /// On the host, a choice with no b reads its bias from here at each run, unless this is null.
  const int* changing_bias = nullptr;
};

class Combiner {
 public:
  virtual ~Combiner() = default;

  /// `out` may be either input. The kept channel is a's. For a choice, `b` may have no data, and is then 0;
  /// the bias is then not negative.
  virtual Status run(const View& a, const View& b, const View& out) = 0;
};

std::unique_ptr<Combiner> plan(const Recipe& recipe, const areas::PlaneSpec& plane, const Executor& executor);

/// Combines a plane, as a, with what `filter` makes of it, as b. With no filter, b is the plane itself.
areas::PlannedPlane with_filtered(areas::PlannedPlane filter, const Recipe& recipe,
                                  const areas::PlaneSpec& plane, const Executor& executor);

inline simd::Dispatch<std::unique_ptr<Combiner>(const Recipe& recipe, const areas::PlaneSpec& plane,
                                                const Executor& executor)>
    host_combiner;
HIPCV_DEVICE_FACTORY std::unique_ptr<Combiner> device_combiner(const Recipe& recipe,
                                                               const areas::PlaneSpec& plane,
                                                               gpu::Stream& stream);

}  // namespace hipcv::combine
