// Motion detection, whose peer is the copy. Its work on a GPU is the same whatever moves.
#include "kernels/analysis/motion/motion.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

Work detecting_motion(const hipcv::Layout& layout) {
  using namespace hipcv;
  const auto plan = [](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    const std::shared_ptr detector = require(motion::plan(in, executor));
    return kernel_from([detector](const Frame& from, const Frame& /*to*/) -> Status {
      HIPCV_TRY(detector->detect(from, {}));
      return {};
    });
  };
  return {plan, layout, layout_of(Format::gray8, 16, 16), {}};
}

}  // namespace

std::vector<GpuRow> motion_gpu_rows() {
  return {{"Motion and a wait for it, 1080p NV12", 0,
           detecting_motion(layout_of(hipcv::Format::nv12, 1920, 1080))},
          {"Motion and a wait for it, NV12", 0, detecting_motion(uhd(hipcv::Format::nv12))}};
}

}  // namespace bench
