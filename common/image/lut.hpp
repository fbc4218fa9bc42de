// Colour look-up tables, as a .cube file gives them.
#pragma once

#include <array>
#include <vector>

#include "common/image/color.hpp"

namespace hipcv::lut {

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

}  // namespace hipcv::lut
