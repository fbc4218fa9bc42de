// Products are summed as floats, in the order of the taps. For 8-bit planes, weights are rounded to integers
// where that is accurate enough. The sums are then exact, so a back end may compute them in any way.
#pragma once

#include <array>

#include "kernels/filter/convolve/convolve.hpp"

namespace hipcv::convolve {

struct Tap {
  std::int16_t dx = 0;
  std::int16_t dy = 0;
  float weight = 0;
};

enum class Response : std::uint8_t {
  sum,
  absolute,
  magnitude,  ///< sqrt(a² + b²), for the sums a and b of two kernels
};

enum class Precision : std::uint8_t {
  floats,
  integer,  ///< Integer weights that fit 16 bits, and sums that fit 24
  narrow,   ///< Integer weights that fit 8 bits, sums that fit 16, and for a magnitude squares that fit 24
};

struct Recipe {
  /// The taps with non-zero weights: those of the first sum, then those of the second. With
  /// Precision::narrow, each sum is padded to an even number of taps.
  std::array<Tap, kMaxSide * kMaxSide + 1> taps{};
  std::array<int, 3> starts{};  ///< Sum i uses the taps from starts[i] up to starts[i + 1].
  Size reach;
  Precision precision{};
  Response response = Response::sum;
  float scale = 1;
  float offset = 0;
  float black = 0;
  float white = 0;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::convolve
