// Takes the place of device.hip in a build with -Dgpu=none.
#include "common/gpu/interop.hpp"

namespace hipcv::gpu {

Result<Device*> open_device(int /*id*/) {
  return fail("this build has no GPU support (it was configured with -Dgpu=none)");
}

Result<Device*> device_holding(const void* /*address*/) { return open_device(0); }
Result<std::unique_ptr<Stream>> borrow_stream(Device& /*device*/, void* /*handle*/) {
  return open_device(0).error();
}

}  // namespace hipcv::gpu
