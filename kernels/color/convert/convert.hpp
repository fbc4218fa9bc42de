// Converts between any two formats of one size, and between colour matrices, ranges, chroma sitings,
// primaries and transfers.
//
// Colours follow common/image/color.hpp. Alpha is kept if both formats have it, or else is opaque. Padding is
// 255.
#pragma once

#include <cstdint>

#include "common/exec/kernel.hpp"

namespace hipcv::convert {

inline constexpr FormatList kFormats = kAllFormats;

enum class ChromaInterpolation : std::uint8_t {
  nearest,  ///< Upsampling repeats each chroma sample, and downsampling takes the mean of its pixels
  linear,   ///< Upsampling interpolates from the chroma sites, and downsampling averages around them
};

enum class Dither : std::uint8_t { none, ordered };

struct Params {
  ChromaInterpolation chroma_interpolation = ChromaInterpolation::nearest;
  ToneMapping tone_mapping = ToneMapping::automatic;
  Dither dither = Dither::none;
  bool is_premultiplied =
      false;  ///< The input's colours are multiplied by its alpha. Only light depends on this.

  bool operator==(const Params&) const = default;
};

/// Returns the input's layout as a conversion sees it: with the output's light, if that is only relabelled.
Layout as_converted(Layout in, const Layout& out, ToneMapping tone_mapping);

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::convert
