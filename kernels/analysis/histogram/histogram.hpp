// Tone curves derived from a picture's histogram: equalisation and Otsu's threshold. Each colour channel has
// its own curve, and values outside the stream's range count as black or white. The kernels can run in place.
#pragma once

#include "kernels/filter/combine/combine.hpp"

namespace hipcv::histogram {

inline constexpr int kMaxTiles = 64;

/// The parameters of histogram equalisation. Both methods match OpenCV's.
struct Equalize {
  enum class Method : std::uint8_t { global, clahe };

  Method method = Method::global;
  double clip_limit = 2;  ///< A multiple of the mean count of a bin; 0 for no limit
  int tiles = 8;          ///< The number of tiles along each side
  double smoothing = 0;   ///< The weight of the previous frame's curve in this frame's
};

inline Status check(const Equalize& /*params*/) { return {}; }
inline bool is_idle(const Equalize& /*params*/) { return false; }
PlannedRoi plan(const Equalize& params, const Layout& layout, const Executor& executor);

/// Plans the thresholding that `choice` describes, with the threshold that Otsu's method finds in each frame.
Planned plan_otsu(const combine::Recipe& choice, const PlaneSpec& plane, const Executor& executor);

}  // namespace hipcv::histogram
