// Gives each pixel a new colour that depends on its old one alone. It can work in place, and keeps alpha.
//
// With subsampling, a pixel's colour is its luma with the chroma that it shares, and the new chroma is the
// mean for the pixels that share it. Grey becomes the luma of its new colour.
#pragma once

#include "common/exec/roi.hpp"
#include "common/image/lut.hpp"

namespace hipcv::recolor {

using lut::Lut;
using lut::Table;

inline constexpr ColorMatrix kSameColors{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};

/// On RGB from 0 to 1: the matrix, and then the tables.
struct Change {
  ColorMatrix matrix = kSameColors;
  bool clips_rgb = true;  ///< Otherwise YUV is only held to its own range. Tables need it.
  const Lut* lut = nullptr;
  double strength = 1;  ///< Of the tables
};

PlannedRoi plan(const Change& change, const Layout& layout, const Executor& executor);

}  // namespace hipcv::recolor
