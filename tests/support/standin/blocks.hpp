// Runs a kernel's grid on the calling thread.
#pragma once

#include <hip/hip_runtime.h>

namespace standin {

/// Blocks run in turn. Their threads are fibers, which run from one barrier to the next, a warp after
/// another. Only one grid may run at a time.
void run_grid(dim3 grid, dim3 block, unsigned warp_size, std::size_t shared_bytes,
              const std::function<void()>& thread);

}  // namespace standin
