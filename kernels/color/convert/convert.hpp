// Any format to any other at one size, and between matrices, ranges and chroma sitings.
//
// Colours follow common/image/color.hpp. Alpha is kept if both sides have it; otherwise it is 255, as padding
// is.
#pragma once

#include <cstdint>

#include "common/exec/kernel.hpp"

namespace hipcv::convert {

inline constexpr FormatList kFormats = kAllFormats;

enum class ChromaInterpolation : std::uint8_t {
  nearest,  ///< Chroma is repeated over its pixels going up, and their mean going down
  linear,   ///< Chroma is interpolated from where it is sited, and averaged around where it will be
};

struct Params {
  ChromaInterpolation chroma_interpolation = ChromaInterpolation::nearest;
};

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

/// Copies the bytes of a frame of any format.
Planned plan_copy(const Layout& layout, const Executor& executor);

}  // namespace hipcv::convert
