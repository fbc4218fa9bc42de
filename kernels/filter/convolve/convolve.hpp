// Filters with a small kernel: custom, emboss or edge detection. The kernel is not flipped (correlation, as
// in OpenCV). Samples are measured from black, and the result is clamped between black and white.
#pragma once

#include <vector>

#include "common/exec/planes.hpp"

namespace hipcv::convolve {

inline constexpr int kMaxSide = 15;
inline constexpr double kMaxFactor = 1e6;

/// The result is scale * Σ kernel * sample + offset.
struct Params : FilterBorderParams {
  std::vector<double> kernel;  ///< Row by row. Empty is the same as a single 1.
  int kernel_width = 0;        ///< 0 means that the kernel is square.
  double scale = 1;
  double offset = 0;  ///< In 8-bit levels
};

Status check(const Params& params);
bool is_idle(const Params& params);
PlannedRoi plan(const Params& params, const Layout& layout, const Executor& executor);

/// Embossing uses the kernels of AMD's RPP library, each of which sums to 1, times `strength`.
struct Emboss : FilterBorderParams {
  int size = 3;
  double strength = 1;
};

inline Status check(const Emboss& params) { return check_odd("size", params.size); }
inline bool is_idle(const Emboss& /*params*/) { return false; }
PlannedRoi plan(const Emboss& params, const Layout& layout, const Executor& executor);

/// Edge detection outputs the magnitude of a derivative, with OpenCV's unscaled kernels.
struct Edges : FilterBorderParams {
  enum class Method : std::uint8_t { sobel, scharr, laplacian };
  enum class Direction : std::uint8_t { magnitude, x, y };

  Method method = Method::sobel;
  Direction direction = Direction::magnitude;
  int size = 3;
  double scale = 1;
};

Status check(const Edges& params);
inline bool is_idle(const Edges& /*params*/) { return false; }
PlannedRoi plan(const Edges& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::convolve
