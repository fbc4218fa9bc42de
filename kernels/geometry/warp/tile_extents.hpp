// Summarises the positions of a map by their range in each small square cell.
#pragma once

#include "common/simd/target.hpp"
#include "kernels/geometry/warp/positions.hpp"

namespace hipcv::warp {

inline constexpr int kCellSide = kTileHeight;

/// The range of the positions in a square cell of output pixels.
struct CellExtent {
  Position low;  ///< `low.x` is kInvalidPosition if some pixel has no source, and the other fields are then
                 ///< invalid.
  Position high;
  int longest_step = 0;  ///< No two neighbours in the cell differ by more, in x or in y.
};

using TileExtents = std::array<CellExtent, kTileWidth / kCellSide>;

inline simd::Dispatch<TileExtents(const TilePositions& tile)> measure_tile;

}  // namespace hipcv::warp
