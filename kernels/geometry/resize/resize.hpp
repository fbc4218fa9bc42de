// Any size and format to any other, in one pass. kernels/geometry/resample/resample.hpp defines the filters.
//
// From YUV to YUV each plane is scaled separately, respecting chroma siting. Between YUV and RGB the result
// is what resizing in RGB would give, with chroma converted as `chroma_interpolation` says. If the size does
// not change, a resize is a plain format conversion.
#pragma once

#include <cstdint>

#include "common/exec/kernel.hpp"
#include "common/image/color.hpp"
#include "kernels/color/convert/convert.hpp"
#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resize {

inline constexpr FormatList kFormats = kAllFormats;

enum class Fit : std::uint8_t {
  stretch,      ///< Fill the output, ignoring the aspect ratio
  letterbox,    ///< Keep the aspect ratio, show everything, and fill the rest with the border colour
  cover,        ///< Keep the aspect ratio, fill the output, and crop the excess
  center_crop,  ///< Scale the shorter side to `resize_to`, and cut out the middle, as torchvision does
};

enum class Anchor : std::uint8_t { center, top_left };

struct Params {
  resample::Interpolation interpolation = resample::Interpolation::linear;
  bool antialias = false;
  Fit fit = Fit::stretch;
  Anchor anchor = Anchor::center;
  Argb border_color = kOpaqueBlack;
  convert::ChromaInterpolation chroma_interpolation = convert::ChromaInterpolation::nearest;
  int resize_to = 0;  ///< For Fit::center_crop. 0 means the least that fills the output.
  ToneMapping tone_mapping = ToneMapping::automatic;
  convert::Dither dither = convert::Dither::none;
  /// This is for pictures that people watch. Cubic is sharper, and a letterbox that only makes up for a size
  /// that was rounded to even is left out.
  bool is_for_viewing = false;

  static constexpr Params for_viewing() {
    return {.interpolation = resample::Interpolation::cubic,
            .antialias = true,
            .fit = Fit::letterbox,
            .chroma_interpolation = convert::ChromaInterpolation::linear,
            .dither = convert::Dither::ordered,
            .is_for_viewing = true};
  }

  convert::Params conversion() const { return {chroma_interpolation, tone_mapping, dither}; }
};

/// Returns the rectangle that the whole input covers in the output, in whole pixels. A letterbox's edges lie
/// between chroma samples.
Rect placement(const Params& params, const Layout& in, const Layout& out);

/// Returns the resampler's parameters for this resize.
resample::Params resampling(const Params& params, const Layout& in, const Layout& out);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::resize
