// A row of the output as a few runs, each of which is one vector loop.
#pragma once

#include <vector>

#include "kernels/geometry/window/recipe.hpp"

namespace hipcv::window {

/// Sample i of a run is input sample `source + i * step`, or the border colour.
struct Run {
  int count = 0;
  int source = 0;
  int step = 0;  ///< 1, 0 or -1

  bool operator==(const Run&) const = default;
};

using Runs = std::vector<Run>;

/// Axis::source() for this `pixel` of every output sample.
Runs runs_of(const Axis& columns, int pixel);

}  // namespace hipcv::window
