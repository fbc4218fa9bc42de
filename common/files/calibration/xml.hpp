// Reads the XML that OpenCV's FileStorage writes.
#pragma once

#include <string_view>

#include "common/files/calibration/document.hpp"

namespace hipcv::remap {

/// Returns the entries under <opencv_storage>, with the values that the same file would have in YAML.
Result<Entries> xml_entries(std::string_view text);

}  // namespace hipcv::remap
