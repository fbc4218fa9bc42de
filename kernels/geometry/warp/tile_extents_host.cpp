#include "common/simd/ops.hpp"
#include "kernels/geometry/warp/tile_extents.hpp"

HIPCV_SIMD_BEGIN(warp)

CellExtent measure_cell(const TilePositions& tile, int left) {
  CellExtent extent;
  I32 step = hn::Zero(kI32);
  for (const bool is_x : {true, false}) {
    I32 low = hn::Set(kI32, std::numeric_limits<int>::max());
    I32 high = hn::Set(kI32, kInvalidPosition);
    for (int i = left; i < left + kCellSide; i += kLanes<int>) {
      const auto at = [&](int row, int column) HIPCV_INLINE {
        return load(kI32, &(is_x ? tile.rows[row].x : tile.rows[row].y)[column]);
      };
      // The tile's first vector is compared with its right neighbours, since nothing lies to its left.
      const int beside = i == 0 ? 1 : i - 1;
      I32 above = at(0, i);
      for (int row = 0; row < kTileHeight; ++row) {
        const I32 here = at(row, i);
        low = hn::Min(low, here);
        high = hn::Max(high, here);
        step = hn::Max(step, hn::Max(hn::Abs(here - above), hn::Abs(here - at(row, beside))));
        above = here;
      }
    }
    (is_x ? extent.low.x : extent.low.y) = hn::GetLane(hn::MinOfLanes(kI32, low));
    (is_x ? extent.high.x : extent.high.y) = hn::GetLane(hn::MaxOfLanes(kI32, high));
  }
  extent.longest_step = hn::GetLane(hn::MaxOfLanes(kI32, step));
  return extent;
}

TileExtents measure_tile(const TilePositions& tile) {
  TileExtents extents;
  for (int cell = 0; cell < std::ssize(extents); ++cell) extents[cell] = measure_cell(tile, cell * kCellSide);
  return extents;
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(warp, measure_tile)
