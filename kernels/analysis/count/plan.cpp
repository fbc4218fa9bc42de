#include "common/exec/driver.hpp"
#include "kernels/analysis/count/count.hpp"

namespace hipcv::count {

Planned plan(const Recipe& recipe, const View& shape, const Executor& executor) {
  if (executor.stream != nullptr) return device_kernel(recipe, shape, *executor.stream);
  return kernel_from([recipe, stage = host_stage[executor.target](recipe, shape), driver = Driver(executor)](
                         const Frame& in, const Frame& /*out*/) {
    driver.run(*stage, in, {}, {0, recipe.tile_of(in[0]).height * recipe.tiles});
    return Status();
  });
}

}  // namespace hipcv::count
