// Curves that come from a picture's own histogram: equalisation and Otsu's threshold. Each colour channel has
// its own, and values outside the stream's range count as black or white. They can work in place.
#pragma once

#include "kernels/filter/combine/combine.hpp"

namespace hipcv::histogram {

inline constexpr int kMaxTiles = 64;

/// Both methods are OpenCV's.
struct Equalize {
  enum class Method : std::uint8_t { global, clahe };

  Method method = Method::global;
  double clip_limit = 2;  ///< Times the mean count of a bin; 0 for none
  int tiles = 8;          ///< Along each side
  double smoothing = 0;   ///< The share of the last frame's curve in this one's
};

inline Status check(const Equalize& /*params*/) { return {}; }
inline bool is_idle(const Equalize& /*params*/) { return false; }
PlannedRoi plan(const Equalize& params, const Layout& layout, const Executor& executor);

/// The choice, with the limit that best splits the histogram in two.
Planned plan_otsu(const combine::Recipe& choice, const PlaneSpec& plane, const Executor& executor);

}  // namespace hipcv::histogram
