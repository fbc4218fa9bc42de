// Converts a frame's primaries and transfer through linear light, as LightConversion does for one colour.
//
// With subsampling, a pixel's colour is its luma with the chroma that it shares, and the new chroma is the
// mean for the pixels that share it. Alpha is copied.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::light {

struct Params {
  ToneMapping tone_mapping = ToneMapping::automatic;
  /// The input's colours have been multiplied by its alpha, and the output's are too. Not for subsampling.
  bool is_premultiplied = false;
  int final_depth = 16;  ///< The output will be rounded to this many bits. At 8, smaller tables will do.
};

/// Both formats are planar_format()s of more than 8 bits, in colour, and have one size and subsampling. If
/// they have alpha, they have one depth too. 4:2:0 must be progressive.
Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::light
