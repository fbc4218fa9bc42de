// Runs a kernel's grid on the calling thread.
#pragma once

#include <hip/hip_runtime.h>

namespace standin {

/// Blocks run in turn. Their threads are fibers, which run in turn from one barrier to the next.
/// Only one grid may run at a time.
void run_grid(dim3 grid, dim3 block, std::size_t shared_bytes, const std::function<void()>& thread);

}  // namespace standin
