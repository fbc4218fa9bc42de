// Device memory and streams that other code in the process has made.
#pragma once

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// An error if the address is not on a GPU of the kind that this was built for.
Result<Device*> device_holding(const void* address);

/// Over a hipStream_t of that device, which stays its owner's.
Result<std::unique_ptr<Stream>> borrow_stream(Device& device, void* handle);

}  // namespace hipcv::gpu
