// Counts how often each value occurs in each channel of a plane.
#pragma once

#include <cstdint>

#include "common/exec/planes.hpp"

namespace hipcv::count {

struct Recipe {
  int tiles = 1;    ///< Along each side
  int entries = 0;  ///< One for each value
  int low_padding = 0;
  int lowest = 0;  ///< With `highest`: values beyond these count as these
  int highest = 0;
  /// Where the executor works: `entries` for each channel of each tile, row by row.
  std::uint32_t* counts = nullptr;

  /// As in OpenCV: unless tiles fit both ways, the plane is taken to go on to the right and below, mirrored.
  constexpr Size tile_of(const View& plane) const {
    const int extra = plane.width % tiles == 0 && plane.height % tiles == 0 ? 0 : 1;
    return {plane.width / tiles + extra, plane.height / tiles + extra};
  }
};

/// The kernel adds the samples of its input, which is one plane, to the counts. It ignores its output.
Planned plan(const Recipe& recipe, const View& shape, const Executor& executor);

/// The stage's rows are those of the tiles, which may go on past the plane.
inline simd::Dispatch<OwnedStage(const Recipe& recipe, const View& shape)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const View& shape, gpu::Stream& stream);

}  // namespace hipcv::count
