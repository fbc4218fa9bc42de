#include "tests/bench/host/optional_peers.hpp"

namespace bench {

std::vector<Entry> simd_entries(const Sources& /*in*/) { return {}; }

}  // namespace bench
