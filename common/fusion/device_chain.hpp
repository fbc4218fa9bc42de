// Runs a list of stages on a GPU, in one stream. Where the kernels allow it, a gather is folded into the
// kernel after it and a look-up into the kernel before it, and a plane that a stage only copies is not
// touched.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv {

/// Returns whether there are stages, and each has a DeviceStep.
bool runs_on_device(const StageList& stages);

/// Every stage must have a DeviceStep and a shape.
Planned device_chain_of(const StageList& stages, gpu::Stream& stream);

}  // namespace hipcv
