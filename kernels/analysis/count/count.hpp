// Counts how often each value occurs in each channel of a plane.
#pragma once

#include <cstdint>

#include "common/exec/planes.hpp"

namespace hipcv::count {

struct Recipe {
  int tiles = 1;    ///< The number of tiles along each side
  int entries = 0;  ///< The bins of a histogram: one for each value
  int low_padding = 0;
  int lowest = 0;  ///< Values are clamped to [lowest, highest] before they are counted
  int highest = 0;
  /// The histograms, in the executor's memory: `entries` bins for each channel of each tile, row by row.
  std::uint32_t* counts = nullptr;

  /// Returns a tile's size. As in OpenCV, unless the tiles divide both sides evenly, the plane is padded on
  /// the right and at the bottom by reflection.
  constexpr Size tile_of(const View& plane) const {
    const int extra = plane.width % tiles == 0 && plane.height % tiles == 0 ? 0 : 1;
    return {plane.width / tiles + extra, plane.height / tiles + extra};
  }
};

/// The kernel adds the samples of its input, which is one plane, to the counts. It ignores its output.
Planned plan(const Recipe& recipe, const View& shape, const Executor& executor);

/// The stage's rows are those of the tile grid, which may extend below the plane.
inline simd::Dispatch<OwnedStage(const Recipe& recipe, const View& shape)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const View& shape, gpu::Stream& stream);

}  // namespace hipcv::count
