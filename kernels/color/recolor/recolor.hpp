// Gives each pixel a new colour that depends only on its old one. The kernel can run in place. Alpha is kept.
//
// With subsampling, a pixel's colour is its luma with the chroma that it shares, and the new chroma is the
// mean for the pixels that share it. A grey pixel becomes the luma of its new colour.
#pragma once

#include "common/exec/roi.hpp"
#include "common/image/lut.hpp"

namespace hipcv::recolor {

using lut::Lut;
using lut::Table;

inline constexpr ColorMatrix kSameColors{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};

/// A colour change on RGB from 0 to 1: first the matrix, and then the lookup tables.
struct Change {
  ColorMatrix matrix = kSameColors;
  bool clips_rgb = true;  ///< If false, YUV is clamped only to its own range. Must be true with `lut`.
  const Lut* lut = nullptr;
  double strength = 1;  ///< Blends from the tables' input (0) to their output (1)
};

PlannedRoi plan(const Change& change, const Layout& layout, const Executor& executor);

}  // namespace hipcv::recolor
