// The SIMD version of Recipe::recolored().
#pragma once

#include "kernels/color/affine_simd.hpp"
#include "kernels/color/recolor/recipe.hpp"

HIPCV_SIMD_BEGIN(recolor)

using affine::HWY_NAMESPACE::all;
using affine::HWY_NAMESPACE::clamp_within;
using affine::HWY_NAMESPACE::Colors;
using affine::HWY_NAMESPACE::mapped;

struct Places {
  I32 node;
  F32 fraction;
};

HWY_INLINE Places places_of(const Grid& grid, const Colors& colors, int axis) {
  const F32 position = clamp_within((colors[axis] - all(grid.low[axis])) * all(grid.density[axis]),
                                    hn::Zero(kF32), all(static_cast<float>(grid.size - 1)));
  const I32 node = hn::Min(hn::ConvertTo(kI32, position), hn::Set(kI32, grid.size - 2));
  return {node, position - to_floats(node)};
}

HWY_INLINE Colors along_curves(const Grid& grid, const Colors& colors) {
  return array_of<3>([&](auto c) HIPCV_INLINE {
    auto [node, fraction] = places_of(grid, colors, c);
    const I32 index = hn::ShiftLeft<2>(node);
    const F32 before = hn::GatherIndex(kF32, &grid.nodes[0].values[c], index);
    return before + (hn::GatherIndex(kF32, &grid.nodes[1].values[c], index) - before) * fraction;
  });
}

/// The SIMD version of Grid::in_lattice(). A node is 16 bytes, so four loads a pixel replace twelve gathers.
HWY_INLINE Colors in_lattice(const Grid& grid, const Colors& colors) {
  auto [r, g, b] = array_of<3>([&](auto axis) HIPCV_INLINE { return places_of(grid, colors, axis); });
  const F32 upper = hn::Max(r.fraction, g.fraction);
  const F32 lower = hn::Min(r.fraction, g.fraction);
  const F32 most = hn::Max(upper, b.fraction);
  const F32 least = hn::Min(lower, b.fraction);
  const F32 middle = clamp_within(b.fraction, lower, upper);
  const I32 one = hn::Set(kI32, 1);
  const I32 row = hn::Set(kI32, grid.size);
  const I32 sheet = row * row;
  const auto where = [](F32 a, F32 b, I32 then, I32 otherwise) HIPCV_INLINE {
    return hn::IfThenElse(hn::RebindMask(kI32, a == b), then, otherwise);
  };
  const I32 first = r.node + g.node * row + b.node * sheet;
  const I32 last = first + one + row + sheet;
  std::array corners{first, first + where(r.fraction, most, one, where(g.fraction, most, row, sheet)),
                     last - where(b.fraction, least, sheet, where(g.fraction, least, row, one)), last};
  std::array shares{all(1) - most, most - middle, middle - least, least};

  constexpr int kCount = kLanes<float>;
  alignas(kVectorBytes) std::array<std::uint32_t, 4 * kCount> offsets;
  unrolled<4>([&](auto i) HIPCV_INLINE { store(hn::ShiftLeft<4>(corners[i]), &offsets[i * kCount]); });
  const volatile std::uint32_t* offset = offsets.data();  // Forces loads, cheaper than extracting lanes
  const auto* nodes = reinterpret_cast<const std::uint8_t*>(grid.nodes);
  // Block b of vector k is the colour of the pixel in lane k of block b.
  auto pixels = array_of<4>([&](auto k) HIPCV_INLINE {
    auto terms = array_of<4>([&](auto i) HIPCV_INLINE {
      const U8 values =
          load_blocks([&](int block) HIPCV_INLINE { return nodes + offset[i * kCount + 4 * block + k]; });
      return hn::BitCast(kF32, values) * hn::Broadcast<k>(shares[i]);
    });
    return terms[0] + terms[1] + terms[2] + terms[3];
  });
  const hn::ScalableTag<std::uint64_t> pairs;
  auto red_green = array_of<2>([&](auto i) HIPCV_INLINE {
    return hn::BitCast(pairs, hn::InterleaveLower(kF32, pixels[2 * i], pixels[2 * i + 1]));
  });
  auto blue = array_of<2>([&](auto i) HIPCV_INLINE {
    return hn::BitCast(pairs, hn::InterleaveUpper(kF32, pixels[2 * i], pixels[2 * i + 1]));
  });
  return {hn::BitCast(kF32, hn::InterleaveLower(pairs, red_green[0], red_green[1])),
          hn::BitCast(kF32, hn::InterleaveUpper(pairs, red_green[0], red_green[1])),
          hn::BitCast(kF32, hn::InterleaveLower(pairs, blue[0], blue[1]))};
}

template <Path Way>
HWY_INLINE Colors recolored(const Recipe& recipe, const Colors& pixels) {
  Colors colors = mapped(recipe.first, pixels);
  if constexpr (Way == Path::direct) return colors;
  if constexpr (Way == Path::tables) {
    Colors graded = colors;
    if (recipe.curves.size != 0) graded = along_curves(recipe.curves, graded);
    if (recipe.lattice.size != 0) graded = in_lattice(recipe.lattice, graded);
    unrolled<3>([&](auto c) HIPCV_INLINE { colors[c] += (graded[c] - colors[c]) * all(recipe.strength); });
  }
  return mapped(recipe.last, array_of<3>([&](auto c) HIPCV_INLINE {
                  return clamp_within(colors[c], hn::Zero(kF32), all(1));
                }));
}

HIPCV_SIMD_END
