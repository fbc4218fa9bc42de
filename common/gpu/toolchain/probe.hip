// Setup compiles this kernel to see that a tool chain works. It uses what our kernels need from the standard
// library and the device libraries.
#include <algorithm>
#include <array>
#include <cmath>

#include "common/gpu/hip.hpp"

namespace hipcv::gpu {

__global__ void probe_kernel(float* values) {
  const std::array<float, 2> pair{values[0], values[1]};
  __syncthreads();
  values[thread_x()] = std::clamp(rintf(pair[thread_x() % 2]), 0.0F, 255.0F);
}

Status launch_probe(Stream& stream, float* values) {
  return launch(stream, probe_kernel, {{2, 1}, {2, 1}, {2, 1}}, values);
}

}  // namespace hipcv::gpu
