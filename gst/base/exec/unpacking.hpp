// Lets a processor for planewise formats work on the others of our table, on the host or on a GPU.
#pragma once

#include "gst/base/exec/processor.hpp"

namespace hipcv::gst {

/// `planned` is for the unpacked() layouts. The result unpacks each input that needs it, runs `planned`, and
/// packs the output. Inputs past the end of `in` have its last layout.
PlannedProcessor with_unpacking(PlannedProcessor planned, std::span<const Layout> in, const Layout& out,
                                const Executor& executor);

}  // namespace hipcv::gst
