// Describes an output row as a few runs, each of which one vector loop can fill, copy or mirror.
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

/// Returns `columns.source(x, pixel)` for every output sample x, encoded as runs.
Runs runs_of(const Axis& columns, int pixel);

}  // namespace hipcv::window
