#include "tests/support/standin/chips.hpp"

#include <atomic>
#include <cstdlib>

#include "common/gpu/runtime/runtime.hpp"

namespace standin {
namespace {

std::atomic<bool> are_kernels_registered = false;

const char* variable_or(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

const char* chip_of(int device) {
  return device == 0 ? variable_or("HIPCV_STANDIN_CHIP_0", "gfx1100")
                     : variable_or("HIPCV_STANDIN_CHIP_1", "gfx90a:sramecc+:xnack-");
}

bool has_kernels() { return are_kernels_registered; }

}  // namespace standin

namespace hipcv::gpu {

std::string built_chips() { return standin::variable_or("HIPCV_STANDIN_BUILT", "gfx90a,gfx1100"); }

Status load_runtime() { return {}; }

void register_kernels() { standin::are_kernels_registered = true; }

}  // namespace hipcv::gpu
