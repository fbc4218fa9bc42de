#include "common/gpu/pointwise.hpp"
#include "kernels/color/curves/curves.hpp"

namespace hipcv::curves {
namespace {

constexpr int kRows = 2;

struct LookupJob {
  View in;
  View out;
  const std::uint8_t* tables;
  Shape shape;
  std::uint32_t kept_bits;
};

/// Looks samples up. 8-bit tables are copied to shared memory, and larger ones are read through the cache.
template <class Kind>
__global__ void __launch_bounds__(gpu::kRunThreadCount) look_up_samples(const LookupJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Kind::Sample;
  std::array<gpu::Run::Bytes, kRows> rows;
  HIPCV_UNROLL
  for (int row = 0; row < kRows; ++row) {
    if (const auto run = gpu::Run::of(job.out, row, kRows); run.count != 0) rows[row] = run.load(job.in);
  }
  const int entries = sizeof(T) == 1 ? 256 : job.shape.entries;
  const T* tables = reinterpret_cast<const T*>(job.tables);
  if constexpr (sizeof(T) == 1) {
    const int thread = gpu::Run::thread();
    if (thread < 16 * Kind::kChannels) shared[thread] = reinterpret_cast<const uint4*>(job.tables)[thread];
    __syncthreads();
    tables = reinterpret_cast<const T*>(shared);
  }
  HIPCV_UNROLL
  for (int row = 0; row < kRows; ++row) {
    const auto run = gpu::Run::of(job.out, row, kRows);
    if (run.count == 0) return;
    const auto found = gpu::chunk_of<T, gpu::Run::kBytes>([&](int i) {
      const int value = std::min(gpu::value_of<T>(rows[row], i, job.shape.low_padding), entries - 1);
      return tables[run.template channel_of<Kind>(i) * entries + value];
    });
    run.store(gpu::select_bits(job.kept_bits, rows[row], found), job.out);
  }
}

}  // namespace

Planned device_kernel(const Tables& tables, const Shape& shape, const PlaneSpec& plane, gpu::Stream& stream) {
  View pixel = plane.shape;
  if (shape.is_shared) pixel.channels = 1;
  const auto kernel = for_pixel_kind(pixel, [](auto kind) { return &look_up_samples<decltype(kind)>; });
  return plane_kernel([=, &stream](const View& in, const View& out) {
    return gpu::launch(stream, kernel, gpu::in_runs(out, kRows, 4 * 256),
                       LookupJob{in, out, tables.get(), shape, plane.kept_bits()});
  });
}

}  // namespace hipcv::curves
