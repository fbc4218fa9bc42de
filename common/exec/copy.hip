#include "common/exec/planes.hpp"
#include "common/gpu/pointwise.hpp"

namespace hipcv::plane_copy {
namespace {

using gpu::Run;

struct CopyJob {
  View from;
  View to;
  bool fills;
  std::uint32_t word;
};

__global__ void __launch_bounds__(gpu::kRunThreadCount) copy_plane(const CopyJob job) {
  const Run run = Run::of(job.to);
  if (run.count == 0) return;
  run.store(job.fills ? Run::Bytes{{job.word, job.word, job.word, job.word}} : run.load(job.from), job.to);
}

}  // namespace

Planned device_kernel(std::optional<std::uint32_t> word, gpu::Stream& stream) {
  return plane_kernel([=, &stream](const View& in, const View& out) {
    return gpu::launch(stream, copy_plane, gpu::in_runs(out),
                       CopyJob{in, out, word.has_value(), word.value_or(0)});
  });
}

}  // namespace hipcv::plane_copy
