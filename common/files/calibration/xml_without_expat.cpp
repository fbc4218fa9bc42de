#include "common/files/calibration/xml.hpp"

namespace hipcv::remap {

Result<Entries> xml_entries(std::string_view /*text*/) {
  return fail(
      "the file is XML, and this build lacks Expat; install that and build again with -Dxml=enabled, or save "
      "the calibration as YAML or JSON");
}

}  // namespace hipcv::remap
