// The first stage on the host: a tile's positions, as positions.hpp defines them.

#if defined(HIPCV_KERNELS_WARP_POSITIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HIPCV_KERNELS_WARP_POSITIONS_INL_H
#undef HIPCV_KERNELS_WARP_POSITIONS_INL_H
#else
#define HIPCV_KERNELS_WARP_POSITIONS_INL_H
#endif

#include "common/simd/ops-inl.h"
#include "kernels/warp/positions.hpp"

HWY_BEFORE_NAMESPACE();
namespace hipcv::warp::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

inline void affine_coordinates(const AffineAxis& axis, int left, int top,
                               std::array<int, kTileWidth> TilePositions::Row::* coordinates,
                               TilePositions& tile) {
  alignas(kVectorBytes) std::array<std::uint32_t, kTileWidth> columns;
  for (int i = 0; i < kTileWidth; ++i) columns[i] = axis.column_term(left + i);
  for (int y = top; TilePositions::Row & row : tile.rows) {
    const I32 term = hn::Set(kI32, static_cast<int>(axis.row_term(y++)));
    for (int i = 0; i < kTileWidth; i += kLanes<int>) {
      store(load(kI32, &columns[i]) + term, &(row.*coordinates)[i]);
    }
  }
}

inline void project(const TileProjection& shared_projection, TilePositions& tile) {
  const TileProjection p = shared_projection;
  const auto set = [](float value) HIPCV_INLINE { return hn::Set(kF32, value); };
  constexpr auto kLane = [](int i) { return i; };
  const F32 zero = hn::Zero(kF32);
  const F32 longest = set(TileProjection::kLongestReach);
  for (int y = 0; y < kTileHeight; ++y) {
    const auto j = static_cast<float>(y - p.row);
    for (int x = 0; x < kTileWidth; x += kLanes<int>) {
      const F32 i = table<float, kLane>() + set(static_cast<float>(x - p.column));
      const F32 scale = set(1) / (set(p.g) * i + set(p.h * j + 1));
      const auto reach = [&](const TileProjection::Axis& axis) HIPCV_INLINE {
        return (set(axis.a) * i + set(axis.b * j)) * scale + set(axis.rest);
      };
      const F32 reach_x = reach(p.x);
      const F32 reach_y = reach(p.y);
      const auto finite = reach_x * zero + reach_y * zero == zero;
      const auto fixed = [&](int anchor, F32 far) HIPCV_INLINE {
        return hn::Set(kI32, anchor) +
               hn::ConvertTo(kI32, hn::Clamp(hn::IfThenElseZero(finite, far), hn::Neg(longest), longest));
      };
      store(hn::IfThenElse(hn::RebindMask(kI32, finite), fixed(p.x.anchor, reach_x), hn::Set(kI32, kNowhere)),
            &tile.rows[y].x[x]);
      store(fixed(p.y.anchor, reach_y), &tile.rows[y].y[x]);
    }
  }
}

/// For the tile at `left`, `top` of a plane. They are worked out in `room`, unless there is a map.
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

}  // namespace hipcv::warp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
