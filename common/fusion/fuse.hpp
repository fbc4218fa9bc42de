// Makes one kernel of the stages of several operators. It gives the same bytes as they do, with less work.
//
// Crops, mirrors and the sparse taps of a shrinking filter become one SampleMap, which moves towards the
// input past every stage that treats all pixels alike. Those stages then compute only the samples that the
// result needs. A map that reaches the input and is a window costs nothing. Adjacent look-up tables become
// one.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv {

/// `in` is the shape of the input. There must be at least one stage. The stages are always the host's; for a
/// GPU, they must pass runs_on_device().
Planned fuse(const StageList& stages, const Frame& in, const Executor& executor);

}  // namespace hipcv
