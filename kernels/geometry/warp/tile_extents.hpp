// Sums up the positions of a map, a small square at a time.
#pragma once

#include "common/simd/target.hpp"
#include "kernels/geometry/warp/positions.hpp"

namespace hipcv::warp {

inline constexpr int kCellSide = kTileHeight;

/// The range of the positions in a square cell of output pixels.
struct CellExtent {
  Position low;  ///< Its x is kNowhere if some pixel looks nowhere, and the other fields then mean nothing.
  Position high;
  int longest_step = 0;  ///< No two neighbours in the cell differ by more, in x or in y.
};

using TileExtents = std::array<CellExtent, kTileWidth / kCellSide>;

inline simd::Dispatch<TileExtents(const TilePositions& tile)> measure_tile;

}  // namespace hipcv::warp
