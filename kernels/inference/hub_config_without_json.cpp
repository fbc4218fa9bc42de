#include "kernels/inference/hub_config.hpp"

namespace hipcv::inference {

Result<HubConfig> read_hub_config(const std::string& /*path*/) {
  return fail("this build cannot read a model's configuration. Build with nlohmann-json and -Djson=enabled");
}

}  // namespace hipcv::inference
