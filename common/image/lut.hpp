// Colour look-up tables, as a .cube file gives them.
#pragma once

#include <array>
#include <vector>

#include "common/image/color.hpp"

namespace hipcv::lut {

/// Colours at evenly spaced inputs. An input outside the domain [low, high] is clamped.
struct Table {
  using Node = std::array<float, 4>;  ///< R, G, B and padding

  int size = 0;  ///< Nodes along each axis; 0 for no table
  Color low{0, 0, 0};
  Color high{1, 1, 1};
  std::vector<Node> nodes;
};

/// 1D curves for R, G and B, with linear interpolation; then a 3D table, red fastest, with tetrahedral.
struct Lut {
  Table curves;
  Table lattice;
};

}  // namespace hipcv::lut
