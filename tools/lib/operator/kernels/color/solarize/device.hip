#include "common/gpu/pointwise.hpp"
#include "kernels/color/solarize/solarize.hpp"

namespace hipcv::solarize {
namespace {

struct Job {
  View in;
  View out;
  Recipe recipe;
};

template <class Sample>
__global__ void __launch_bounds__(gpu::kRunThreadCount) change_samples(const Job job) {
  const auto run = gpu::Run::of(job.out);
  if (run.count == 0) return;
  const gpu::Run::Bytes samples = run.load(job.in);
  const auto result = gpu::chunk_of<Sample, gpu::Run::kBytes>(
      [&](int i) { return job.recipe(gpu::value_of<Sample>(samples, i, 0)); });
  run.store(gpu::select_bits(job.recipe.kept_bits, samples, result), job.out);
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  const auto kernel = plane.is_deep() ? &change_samples<std::uint16_t> : &change_samples<std::uint8_t>;
  return plane_kernel([=, &stream](const View& in, const View& out) {
    return gpu::launch(stream, kernel, gpu::in_runs(out), Job{in, out, recipe});
  });
}

}  // namespace hipcv::solarize
