// CUDA's runtime is linked statically. It opens the driver and loads the kernels when they are needed.
#include "common/gpu/runtime/runtime.hpp"

namespace hipcv::gpu {

std::string built_chips() { return HIPCV_GPU_CHIPS; }

Status load_runtime() { return {}; }

void register_kernels() {}

}  // namespace hipcv::gpu
