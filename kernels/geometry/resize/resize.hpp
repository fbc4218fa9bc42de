// Any size and format to any other, in one pass. kernels/geometry/resample/resample.hpp defines the filters.
//
// From YUV to YUV each plane is scaled by itself, from where its samples are sited. Between YUV and RGB the
// result is what resizing in RGB would give, with chroma repeated going in and averaged coming out.
// At an unchanged size it is a conversion.
#pragma once

#include <cstdint>

#include "common/exec/kernel.hpp"
#include "common/image/color.hpp"
#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resize {

inline constexpr FormatList kFormats = kAllFormats;

enum class Fit : std::uint8_t {
  stretch,    ///< Fill the output, whatever that does to shapes
  letterbox,  ///< Keep shapes, show everything, and fill the rest with the border colour
  cover,      ///< Keep shapes, fill the output, and cut what is left over
};

enum class Anchor : std::uint8_t { center, top_left };

struct Params {
  resample::Interpolation interpolation = resample::Interpolation::linear;
  bool antialias = false;
  Fit fit = Fit::stretch;
  Anchor anchor = Anchor::center;
  Argb border_color = kOpaqueBlack;
};

/// Where the whole input lands in the output, in whole pixels. A letterbox's edges lie between chroma
/// samples.
Rect placement(const Params& params, const Layout& in, const Layout& out);

/// This resize as a job for the resampler.
resample::Params resampling(const Params& params, const Layout& in, const Layout& out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::resize
