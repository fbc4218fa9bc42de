// Makes a green or blue screen transparent, and takes its light out of what stays.
//
// A pixel's chroma (BT.709's Cb and Cr) has a part along the key colour's, and a part across it. Its *share*
// of the key is the first less the size of the second, over the key's own chroma, and at least 0. So the key
// has a share of 1, and greys and hues 45 degrees or more from the key's have none.
//
//     clear  = max(1 - similarity, 1/256)
//     solid  = clamp(clear - smoothness, 0, clear - 1/256)
//     alpha *= clamp((clear - share) / (clear - solid), 0, 1)
//     s      = spill * min(share, 1)
//     colour = (colour - s * key) / (1 - min(s, clear, 3/4))
//
// Colours count from black, and are clipped. A pixel with no share keeps its samples. Subsampled chroma is
// interpolated linearly for each pixel's alpha and luma, and its own spill is removed where it lies.
#pragma once

#include "common/exec/kernel.hpp"
#include "common/image/color.hpp"

namespace hipcv::key {

inline constexpr FormatList kFormats = kAllFormats;

struct Params {
  Argb key_color{0xff00ff00};  ///< Its alpha is not used.
  double similarity = 0.85;
  double smoothness = 0.12;
  double spill = 1;
};

Status check(const Params& params);

/// The input is first converted to the output's format, which has alpha.
Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

}  // namespace hipcv::key
