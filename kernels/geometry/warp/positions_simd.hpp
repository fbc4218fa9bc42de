// The first step of the host's sampler: computes a tile's positions, as positions.hpp defines them.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/geometry/warp/positions.hpp"

HIPCV_SIMD_BEGIN(warp)

inline constexpr auto kLaneNumber = [](int i) { return i; };

inline void affine_coordinates(const AffineAxis& axis, int left, int top,
                               std::array<int, kTileWidth> TilePositions::Row::* coordinates,
                               TilePositions& tile) {
  const I32 anchor = hn::Set(kI32, axis.anchor(left, top));
  const I32 row_step = hn::Set(kI32, axis.row_step);
  for (int x = 0; x < kTileWidth; x += kLanes<int>) {
    const I32 columns = table<int, kLaneNumber>() + hn::Set(kI32, x);
    I32 reach = columns * hn::Set(kI32, axis.column_step) + hn::Set(kI32, 1 << (AffineAxis::kStepBits - 1));
    for (TilePositions::Row& row : tile.rows) {
      store(anchor + hn::ShiftRight<AffineAxis::kStepBits>(reach), &(row.*coordinates)[x]);
      reach = reach + row_step;
    }
  }
}

inline void project(const TileProjection& shared_projection, TilePositions& tile) {
  const TileProjection p = shared_projection;
  const auto set = [](float value) HIPCV_INLINE { return hn::Set(kF32, value); };
  const F32 zero = hn::Zero(kF32);
  const F32 longest = set(TileProjection::kLongestReach);
  for (int y = 0; y < kTileHeight; ++y) {
    const auto j = static_cast<float>(y - p.row);
    for (int x = 0; x < kTileWidth; x += kLanes<int>) {
      const F32 i = table<float, kLaneNumber>() + set(static_cast<float>(x - p.column));
      const F32 depth = set(p.g) * i + set(p.h * j + 1);
      const F32 scale = set(1) / depth;
      const auto reach = [&](const TileProjection::Axis& axis) HIPCV_INLINE {
        return (set(axis.a) * i + set(axis.b * j)) * scale + set(axis.rest);
      };
      const F32 reach_x = reach(p.x);
      const F32 reach_y = reach(p.y);
      // On Highway's emulated target, division by zero gives zero, so `depth` is tested too.
      const auto finite = hn::AndNot(depth == zero, reach_x * zero + reach_y * zero == zero);
      const auto fixed = [&](int anchor, F32 far) HIPCV_INLINE {
        return hn::Set(kI32, anchor) +
               hn::ConvertTo(kI32, hn::Clamp(hn::IfThenElseZero(finite, far), hn::Neg(longest), longest));
      };
      store(hn::IfThenElse(hn::RebindMask(kI32, finite), fixed(p.x.anchor, reach_x),
                           hn::Set(kI32, kInvalidPosition)),
            &tile.rows[y].x[x]);
      store(fixed(p.y.anchor, reach_y), &tile.rows[y].y[x]);
    }
  }
}

/// Returns the positions of the tile at (left, top). Unless there is a map, they are computed into `room`.
inline const TilePositions& positions_of_tile(const Positions& positions, const View& plane, int left,
                                              int top, TilePositions& room) {
  if (positions.kind == Positions::Kind::mapped) {
    return positions.tiles[top / kTileHeight * divide_up(plane.width, kTileWidth) + left / kTileWidth];
  }
  if (positions.kind == Positions::Kind::projective) {
    project(TileProjection(positions.projection, left, top), room);
  } else {
    affine_coordinates(positions.x, left, top, &TilePositions::Row::x, room);
    affine_coordinates(positions.y, left, top, &TilePositions::Row::y, room);
  }
  return room;
}

HIPCV_SIMD_END
