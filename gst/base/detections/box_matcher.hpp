// Tells which boxes of two lists stand for the same objects.
#pragma once

#include <glib.h>

#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"

namespace hipcv::gst {

struct LabelledBox {
  GQuark type;
  Rect box;
  int id = 0;
};

inline constexpr int kNoMatch = -1;

/// Returns, for each box of `wanted`, the index of its match in `offered`, or kNoMatch. No box is used twice.
/// A match has the same label, and every edge within `slack` pixels. The same id wins, and then the nearest.
std::vector<int> match_boxes(std::span<const LabelledBox> wanted, std::span<const LabelledBox> offered,
                             int slack);

}  // namespace hipcv::gst
