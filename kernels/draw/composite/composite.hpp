// Lays one frame over another: below + m * (over - below), where m is `alpha` times the mask or, with no
// mask, times the foreground's own alpha. Over a background that has alpha, it is the straight-alpha "over".
//
// The foreground is first converted to the background's colours and light, and its alpha to 8 bits. A chroma
// sample is the mean of that formula over its pixels, so an odd position is exact, and the colour of a
// transparent pixel never shows.
//
// A premultiplied foreground gives below + k * (over - a * below), with colours counted from black and the
// result clipped. There `a` is the foreground's own alpha, and k is `alpha` times any mask. For a foreground
// with no alpha, `a` is the mask and k is `alpha`. The background and the output are never premultiplied.
#pragma once

#include <optional>

#include "kernels/color/convert/convert.hpp"

namespace hipcv::composite {

inline constexpr FormatList kFormats = kPlanewiseFormats;
inline constexpr FormatList kForegroundFormats = kPlanewiseFormats;
inline constexpr std::array kMaskFormats{Format::gray8};

struct Params {
  int x = 0;  ///< The foreground's top left corner. `x` and `y` range from -kMaxFrameSide to kMaxFrameSide.
  int y = 0;
  double alpha = 1;
  bool premultiplied = false;
  ToneMapping tone_mapping = ToneMapping::automatic;
  convert::Dither dither = convert::Dither::none;
};

/// What is laid over one frame of the background.
struct Overlay {
  Params params;
  Frame foreground;
  std::uint64_t serial = 0;  ///< Must change when the foreground does, which is converted only then
  Frame mask{};  ///< Has no data if there is no mask. A mask of another size is scaled to the foreground.
};

/// The kernel's input is the background.
PlannedWith<const Overlay&> plan(const Layout& background, const Layout& foreground,
                                 const std::optional<Layout>& mask, const Executor& executor);

}  // namespace hipcv::composite
