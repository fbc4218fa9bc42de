#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {

std::vector<GpuRow> drawing_gpu_rows() { return {}; }

}  // namespace bench
