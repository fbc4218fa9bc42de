// The arithmetic for one pixel, in floats. The GPU runs this code, and colors_simd.hpp has its SIMD version.
// A pixel's three channels are in the order of their planes and bytes, so luma is always the first.
#pragma once

#include "common/exec/stage.hpp"
#include "kernels/color/affine.hpp"
#include "kernels/color/recolor/recolor.hpp"

namespace hipcv::recolor {

struct alignas(16) Node {
  Table::Node values;
};

/// A lut::Table whose nodes are in the executor's memory.
struct Grid {
  const Node* nodes = nullptr;
  int size = 0;
  Triple low{};
  Triple density{};  ///< Nodes for each unit of input

  struct Place {
    int node;
    float fraction;
  };

  constexpr Place place_of(const Triple& color, int axis) const {
    const float position =
        clamp_within((color[axis] - low[axis]) * density[axis], 0, static_cast<float>(size - 1));
    const int node = std::min(static_cast<int>(position), size - 2);
    return {node, position - static_cast<float>(node)};
  }

  constexpr Triple along_curves(const Triple& color) const {
    const auto channel = [&](int c) {
      const Place place = place_of(color, c);
      const float before = nodes[place.node].values[c];
      return before + (nodes[place.node + 1].values[c] - before) * place.fraction;
    };
    return {channel(0), channel(1), channel(2)};
  }

  /// Interpolates tetrahedrally, going from a cell's first corner to its last along axes of falling fraction.
  constexpr Triple in_lattice(const Triple& color) const {
    const Place r = place_of(color, 0);
    const Place g = place_of(color, 1);
    const Place b = place_of(color, 2);
    const float upper = std::max(r.fraction, g.fraction);
    const float lower = std::min(r.fraction, g.fraction);
    const float most = std::max(upper, b.fraction);
    const float least = std::min(lower, b.fraction);
    const float middle = clamp_within(b.fraction, lower, upper);
    const int sheet = size * size;
    const Node* first = nodes + r.node + g.node * size + b.node * sheet;
    const Node* last = first + 1 + size + sheet;
    const std::array<Node, 4> corners{*first,
                                      first[r.fraction == most   ? 1
                                            : g.fraction == most ? size
                                                                 : sheet],
                                      last[b.fraction == least   ? -sheet
                                           : g.fraction == least ? -size
                                                                 : -1],
                                      *last};
    const auto channel = [&](int c) {
      return corners[0].values[c] * (1 - most) + corners[1].values[c] * (most - middle) +
             corners[2].values[c] * (middle - least) + corners[3].values[c] * least;
    };
    return {channel(0), channel(1), channel(2)};
  }
};

enum class Path : std::uint8_t {
  direct,       ///< Applies only the matrix `first`
  through_rgb,  ///< Applies `first` to get RGB from 0 to 1, clamps that, and converts back with `last`
  tables,       ///< Like `through_rgb`, with the lookup tables applied before the clamp
};

inline constexpr int kFactorBits = 12;

struct Recipe {
  Path path{};
  /// Set if integer arithmetic gives the same results as floats. That takes a direct path, 8 bits and no
  /// subsampling. The factors fit 16 bits with kFactorBits of fraction, and the offsets lie midway between
  /// such numbers, so every sum is exact and none is a rounding tie.
  bool is_integer = false;
  Affine first;
  Affine last;
  Grid curves;
  Grid lattice;
  float strength = 1;
  Triple low{};  ///< Each channel is clamped to [low, high], after chroma is averaged
  Triple high{};

  template <Path Way>
  constexpr Triple recolored(const Triple& pixel) const {
    Triple color = first(pixel);
    if constexpr (Way == Path::direct) return color;
    if constexpr (Way == Path::tables) {
      Triple graded = curves.size != 0 ? curves.along_curves(color) : color;
      if (lattice.size != 0) graded = lattice.in_lattice(graded);
      const auto mixed = [&](int c) { return color[c] + (graded[c] - color[c]) * strength; };
      color = {mixed(0), mixed(1), mixed(2)};
    }
    return last({clamp_within(color[0], 0, 1), clamp_within(color[1], 0, 1), clamp_within(color[2], 0, 1)});
  }
};

/// Returns `choose(path)`, with the path as a constant.
template <class Choose>
auto with_path(Path path, const Choose& choose) {
  if (path == Path::direct) return choose(std::integral_constant<Path, Path::direct>());
  if (path == Path::through_rgb) return choose(std::integral_constant<Path, Path::through_rgb>());
  return choose(std::integral_constant<Path, Path::tables>());
}

/// Returns the two luma rows that share a row of 4:2:0 chroma. A lone last row is returned twice.
constexpr std::array<int, 2> luma_rows(int chroma_row, int height, bool interlaced) {
  if (interlaced && chroma_row / 2 < height / 4) {
    return {2 * chroma_row - chroma_row % 2, 2 * chroma_row - chroma_row % 2 + 2};
  }
  return {2 * chroma_row, std::min(2 * chroma_row + 1, height - 1)};
}

/// The memory that a recipe's tables point into.
using SharedTables = std::array<std::shared_ptr<const std::uint8_t>, 2>;

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const SharedTables& tables, const Layout& layout,
                                 const Rect& area)>
    host_stage;
HIPCV_DEVICE_FACTORY PlannedRoi device_kernel(const Recipe& recipe, const Layout& layout,
                                              gpu::Stream& stream);

/// Plans a host's recipe for whole frames on a GPU, which gets its own copy of the tables.
Planned copy_to_device(Recipe recipe, const Layout& layout, gpu::Stream& stream);

}  // namespace hipcv::recolor
