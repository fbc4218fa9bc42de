#include "common/files/calibration/calibration.hpp"

namespace hipcv::remap {

Result<Calibration> read_calibration(const std::string& /*path*/, const std::string& /*camera*/) {
  return fail(
      "this build cannot read calibration files, as it lacks yaml-cpp; install that, and build again "
      "with -Dyaml=enabled");
}

}  // namespace hipcv::remap
