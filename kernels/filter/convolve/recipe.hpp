// Products are summed as floats, in the order of the taps. For 8-bit planes, weights are made whole numbers
// where that is accurate enough. The sums are then exact, and so may be made in any way at all.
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
  magnitude,  ///< Of two sums
};

enum class Precision : std::uint8_t {
  floats,
  whole,   ///< Each weight fits 16 bits, and each sum 24
  narrow,  ///< Each weight fits 8 bits, each sum 16, and for a magnitude each square 24
};

struct Recipe {
  /// Those whose weight is not 0: the first sum's, and then the second's. With narrow weights, each sum has
  /// an even number.
  std::array<Tap, kMaxSide * kMaxSide + 1> taps{};
  std::array<int, 3> starts{};  ///< Of each sum's taps, and their end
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
