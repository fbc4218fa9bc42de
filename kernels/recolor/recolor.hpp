// Gives each pixel a new colour that depends on its old one alone. It can work in place, and keeps alpha.
//
// With subsampling, a pixel's colour is its luma with the chroma that it shares, and the new chroma is the
// mean for the pixels that share it. Grey becomes the luma of its new colour.
#pragma once

#include <vector>

#include "common/color.hpp"
#include "kernels/areas/areas.hpp"

namespace hipcv::recolor {

/// Colours at evenly spaced inputs. An input outside the domain is taken as at its edge.
struct Table {
  using Node = std::array<float, 4>;  ///< R, G, B and padding

  int size = 0;  ///< Nodes along each axis; 0 for no table
  Color low{0, 0, 0};
  Color high{1, 1, 1};
  std::vector<Node> nodes;
};

/// Curves for R, G and B, interpolated linearly; then a lattice, red fastest, in tetrahedra.
struct Lut {
  Table curves;
  Table lattice;
};

inline constexpr ColorMatrix kSameColors{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};

/// On RGB from 0 to 1: the matrix, and then the tables.
struct Change {
  ColorMatrix matrix = kSameColors;
  bool clips_rgb = true;  ///< Otherwise YUV is only held to its own range. Tables need it.
  const Lut* lut = nullptr;
  double strength = 1;  ///< Of the tables
};

areas::PlannedFilter plan(const Change& change, const Layout& layout, const Executor& executor);

}  // namespace hipcv::recolor
