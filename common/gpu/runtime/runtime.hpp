// Starts the GPU runtime. runtime_amd.cpp, runtime_nvidia.cpp and the tests' stand-in GPU implement this.
#pragma once

#include <string>

#include "common/result.hpp"

namespace hipcv::gpu {

/// The chips that the kernels were compiled for, with commas between them.
std::string built_chips();

/// This must have succeeded before any HIP call.
Status load_runtime();

/// Hands the kernels to the runtime, once. Call it after check_chips() has passed, and before any launch.
void register_kernels();

}  // namespace hipcv::gpu
