// Converts between any two formats of one size, and between colour matrices, ranges and chroma sitings.
//
// Colours follow common/image/color.hpp. Alpha is kept if both formats have it, or else is 255, like padding.
#pragma once

#include <cstdint>

#include "common/exec/kernel.hpp"

namespace hipcv::convert {

inline constexpr FormatList kFormats = kAllFormats;

enum class ChromaInterpolation : std::uint8_t {
  nearest,  ///< Upsampling repeats each chroma sample, and downsampling takes the mean of its pixels
  linear,   ///< Upsampling interpolates from the chroma sites, and downsampling averages around them
};

struct Params {
  ChromaInterpolation chroma_interpolation = ChromaInterpolation::nearest;
};

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

/// Copies the bytes of a frame of any format.
Planned plan_copy(const Layout& layout, const Executor& executor);

}  // namespace hipcv::convert
