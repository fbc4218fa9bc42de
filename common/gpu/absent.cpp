// Takes the place of device.hip in a build with -Dgpu=none.
#include "common/gpu/device.hpp"

namespace hipcv::gpu {

Result<Device*> open_device(int /*id*/) {
  return fail("this build has no GPU support (it was configured with -Dgpu=none)");
}

}  // namespace hipcv::gpu
