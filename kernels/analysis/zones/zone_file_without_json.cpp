#include "kernels/analysis/zones/zones.hpp"

namespace hipcv::zones {

Result<Zones> read_zones(const std::string& /*path*/) {
  return fail("this build cannot read zone files: it was made without nlohmann-json. Use line or polygon");
}

}  // namespace hipcv::zones
