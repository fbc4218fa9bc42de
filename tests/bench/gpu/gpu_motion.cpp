#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {

std::vector<GpuRow> motion_gpu_rows() { return {}; }

}  // namespace bench
