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
__global__ void __launch_bounds__(areas::kRunThreadCount) change_samples(const Job job) {
  const auto run = areas::Run::of(job.out);
  if (run.count == 0) return;
  const areas::Run::Bytes samples = run.load(job.in);
  const auto result = gpu::chunk_of<Sample, areas::Run::kBytes>(
      [&](int i) { return job.recipe(gpu::value_of<Sample>(samples, i, 0)); });
  run.store(gpu::keeping(job.recipe.kept_bits, samples, result), job.out);
}

}  // namespace

areas::PlannedPlane device_filter(const Recipe& recipe, const areas::PlaneSpec& plane, gpu::Stream& stream) {
  const auto kernel = plane.is_deep() ? &change_samples<std::uint16_t> : &change_samples<std::uint8_t>;
  return areas::plane_filter([=, &stream](const View& in, const View& out) {
    return gpu::launch(stream, kernel, areas::in_runs(out), Job{in, out, recipe});
  });
}

}  // namespace hipcv::solarize
