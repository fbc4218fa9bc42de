// Products are summed as floats, in the order of the taps. With small whole weights that is exact, and so
// 8-bit planes can use 16-bit lanes for the same sums.
#pragma once

#include <array>

#include "kernels/convolve/convolve.hpp"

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

struct Recipe {
  /// Those whose weight is not 0: the first sum's, and then the second's. Where `is_whole`, each sum has an
  /// even number.
  std::array<Tap, kMaxSide * kMaxSide + 1> taps{};
  std::array<int, 3> starts{};  ///< Of each sum's taps, and their end
  Size reach;
  bool is_whole = false;  ///< Each weight fits a byte, and each sum 16 bits, with their signs
  Response response = Response::sum;
  float scale = 1;
  float offset = 0;
  float black = 0;
  float white = 0;
};

areas::PlannedPlane host_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor);
HIPCV_DEVICE_FACTORY areas::PlannedPlane device_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                                       gpu::Stream& stream);

}  // namespace hipcv::convolve
