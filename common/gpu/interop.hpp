// Device memory and streams that other code in the process has made.
#pragma once

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// Returns the GPU that holds `address`. Fails if that is not a GPU of the vendor that this build is for.
Result<Device*> device_holding(const void* address);

/// Wraps a hipStream_t of that device, without taking ownership.
Result<std::unique_ptr<Stream>> borrow_stream(Device& device, void* handle);

}  // namespace hipcv::gpu
