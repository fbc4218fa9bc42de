#include "common/files/regions/line.hpp"

namespace hipcv::regions {

Status check_support() {
  return fail("this build cannot read or write region files: it was made without nlohmann-json");
}
Result<Line> parse_line(std::string_view /*text*/) { return check_support().error(); }
Result<std::string> format_line(const Line& /*line*/) { return check_support().error(); }

}  // namespace hipcv::regions
