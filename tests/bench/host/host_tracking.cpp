#include "tests/bench/host/host_rows.hpp"

namespace bench {

std::vector<Row> tracking_rows(const Sources& /*in*/) { return {}; }

}  // namespace bench
