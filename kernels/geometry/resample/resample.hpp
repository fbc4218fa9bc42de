// The engine behind resize, tensor and the uncommon conversions. It converts any format and size to any other
// in one pass.
//
// Each output component is a colour matrix applied to input components, each of which is first filtered
// onto that output component's own grid: down the columns, then along the rows.
#pragma once

#include <array>
#include <cstdint>

#include "common/exec/kernel.hpp"
#include "common/image/color.hpp"

namespace hipcv::resample {

enum class Interpolation : std::uint8_t { nearest, linear, cubic, area, lanczos };

/// Output pixel x samples input position (x + 0.5) * scale - 0.5. Without `antialias` the kernels are
/// OpenCV's: cubic with A = -0.75, Lanczos-4, exact area coverage, edges replicated. With it they are
/// Pillow's: widened when shrinking, A = -0.5, Lanczos-3, a box for `area`, taps outside the frame dropped.
/// `nearest` is the same in both.
struct ScalingFilter {
  Interpolation interpolation = Interpolation::linear;
  bool antialias = false;
  /// The result need match no library. Cubic has OpenCV's A with `antialias` too, which is nearer to Lanczos.
  /// The commonest shrinking has less precise arithmetic: see Recipe::is_coarse.
  bool is_for_viewing = false;
  bool operator==(const ScalingFilter&) const = default;
};

/// How subsampled chroma gets from the input's grid to the output's.
enum class Chroma : std::uint8_t {
  /// Chroma is repeated over its pixels, filtered like luma, and averaged over the output's pixels. Along an
  /// axis where input and output are both subsampled but sited differently, it is interpolated.
  repeat,
  /// As `repeat`, but chroma is interpolated linearly from the input's sites, or averaged round the output's.
  interpolate,
  /// Chroma is resampled from its sited positions with the scaling filter.
  scale,
};

/// A tensor's sample is `v * gain + bias`, for v in 8-bit levels, clipped to 0..255 but not rounded.
struct Normalization {
  Color gain{1, 1, 1};  ///< For R, G and B, or in [0] for grey
  Color bias{0, 0, 0};
  bool operator==(const Normalization&) const = default;
};

struct Params {
  ScalingFilter filter{};
  Chroma chroma = Chroma::repeat;
  /// The input's rectangle in the output. It may overhang; edges inside must lie between chroma samples.
  Rect placement{};
  Argb border_color = kOpaqueBlack;  ///< For the rest of the output
  Normalization normalization{};     ///< Only for tensors
  /// If not empty, the input is cropped to this rectangle. The output must then not be subsampled.
  Rect window{};
  bool dithers = false;  ///< An output of less depth than the input gets an ordered dither.

  bool operator==(const Params&) const = default;
  Rect source(const Layout& in) const { return window.empty() ? in.bounds() : window; }
};

/// Alpha is filtered like a colour if both sides have it. Otherwise it is opaque, and padding is always 255.
/// The formats must be planewise, YUY2 or UYVY. convert::plan_route() lifts that limit, weighs colour by
/// alpha, and converts light.
Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::resample
