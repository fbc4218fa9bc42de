// A fixed area to hide, as runs of pixels in each row.
#pragma once

#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"
#include "common/result.hpp"

namespace hipcv::redact {

/// Samples [begin, end) of a row.
struct Extent {
  int begin;
  int end;
};

/// The pixels of a frame that a polygon touches. Where its edges cross, all that they wind around is inside.
struct Polygon {
  static constexpr std::size_t kMostCorners = 1024;

  Rect area;                 ///< It holds every run, and is empty if the polygon is outside the frame
  std::vector<Extent> runs;  ///< Row by row, from left to right
  std::vector<int> starts;   ///< The index of each frame row's first run, and then the number of runs

  /// Checks a list of coordinates: x1, y1, x2, y2 and so on.
  static Status check(std::span<const double> coordinates);

  /// The coordinates must have passed check().
  static Polygon of(std::span<const double> coordinates, Size frame);

  std::span<const Extent> runs_of(int row) const {
    return std::span(runs).subspan(starts[row], starts[row + 1] - starts[row]);
  }
};

}  // namespace hipcv::redact
