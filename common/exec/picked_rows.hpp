// A stage that makes only some rows of another stage's output, such as those that a shrinking filter reads.
#pragma once

#include "common/exec/planewise_stage.hpp"
#include "common/image/sample_map.hpp"

namespace hipcv {

/// Row y of the result's plane p is row `wanted.planes[p].rows[y]` of what `planes[p]` makes, at its full
/// width. `shape` is the shape of the input. Every stage must have Traits::can_skip_rows.
SharedStage picked_rows_stage(std::vector<PlaneStage> planes, const Frame& shape, const SampleMap& wanted);

}  // namespace hipcv
