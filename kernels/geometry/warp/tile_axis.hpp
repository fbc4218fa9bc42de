// One coordinate of an affine map over one tile, for the host's samplers that step along it.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "kernels/geometry/warp/positions.hpp"

namespace hipcv::warp {

/// The coordinate is counted from the input sample `origin`, with kBits of fraction.
struct TileAxis {
  static constexpr int kBits = kFractionBits + AffineAxis::kStepBits;

  int origin;
  int start;
  int column_step;
  int row_step;

  /// `anchor` is the position of the tile's first sample, with kFractionBits of fraction.
  TileAxis(const AffineAxis& axis, int anchor)
      : origin(anchor >> kFractionBits),
        start(((anchor & (kOne - 1)) * 2 + 1) << (AffineAxis::kStepBits - 1)),
        column_step(axis.column_step),
        row_step(axis.row_step) {}

  /// Returns whether a window of `length` samples at any first tap of the tile lies among `count` samples.
  bool stays_inside(int count, int length) const {
    const std::int64_t across = std::int64_t{column_step} * (kTileWidth - 1);
    const std::int64_t down = std::int64_t{row_step} * (kTileHeight - 1);
    const std::int64_t least = start + std::min<std::int64_t>(across, 0) + std::min<std::int64_t>(down, 0);
    const std::int64_t most = least + std::abs(across) + std::abs(down);
    return origin + (least >> kBits) >= 0 && origin + (most >> kBits) + length <= count;
  }

  /// Returns how many input samples the coordinate moves from this tile to the next one in its row.
  std::ptrdiff_t to_next_tile() const { return column_step * kTileWidth >> kBits; }
};

}  // namespace hipcv::warp
