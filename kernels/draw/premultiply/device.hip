// One launch covers all the planes. A thread takes 16 bytes of a row.
#include "common/gpu/pointwise.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"

namespace hipcv::premultiply {
namespace {

template <class Kind>
__global__ void __launch_bounds__(gpu::kRunThreadCount) scale_by_alpha(const Jobs jobs) {
  using T = typename Kind::Sample;
  using Chunk = gpu::Chunk<gpu::Run::kBytes>;
  constexpr int kPixels = gpu::Run::kBytes / Kind::kBytes;
  const Job& job = jobs.planes[Kind::kChannels == 4 ? 0 : gpu::layer()];
  const int x = job.area.x + (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kPixels;
  const int y = job.area.y + gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
  const int bytes = (job.area.x + job.area.width - x) * Kind::kBytes;
  if (bytes <= 0 || y >= job.area.y + job.area.height) return;

  const Chunk colors = Chunk::load(job.in.pixel(x, y), 0, bytes);
  std::array<int, kPixels> sums{};
  if constexpr (Kind::kChannels == 4) {
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      sums[i] = 4 * (job.canvas.alpha_channel == 0 ? colors.get(4 * i) : colors.get(4 * i + 3));
    }
  } else if (job.canvas.subsampling.shift_x == 0) {
    const Chunk alphas = Chunk::load(job.alpha.pixel(x, y), 0, bytes);
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) sums[i] = 4 * alphas.get<T>(i);
  } else {
    using Wide = gpu::Chunk<2 * gpu::Run::kBytes>;
    const draw::Pair rows = job.canvas.rows(y);
    const int columns = job.canvas.frame.width - 2 * x;
    const Wide upper = Wide::load(job.alpha.pixel(2 * x, rows.first), 0, columns * Kind::kBytes);
    const Wide lower = Wide::load(job.alpha.pixel(2 * x, rows.second), 0, columns * Kind::kBytes);
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const int left = upper.get<T>(2 * i) + lower.get<T>(2 * i);
      sums[i] = left + (2 * i + 1 < columns ? upper.get<T>(2 * i + 1) + lower.get<T>(2 * i + 1) : left);
    }
  }
  std::array<float, kPixels> gains{};
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i) gains[i] = job.gain(sums[i]);
  const int highest = static_cast<int>(job.highest);
  const Chunk scaled = gpu::chunk_of<T, gpu::Run::kBytes>([&](int i) {
    return gpu::round_to_sample(
        job.black + gpu::float_of<T>(colors, i, job.black) * gains[i / Kind::kChannels], highest);
  });
  const std::uint32_t kept = Kind::kChannels == 4 ? 0xffU << 8 * job.canvas.alpha_channel : 0;
  gpu::select_bits(kept, colors, scaled).store(job.out.pixel(x, y), bytes);
}

}  // namespace

Status scale_on_device(const Jobs& jobs, gpu::Stream& stream) {
  const Job& first = jobs.planes[0];
  View area = first.in;
  area.width = first.area.width;
  area.height = first.area.height + 2;  // Interlaced chroma can have more rows than a thin area has.
  gpu::Launch launch = gpu::in_runs(area);
  launch.layers = jobs.count;
  const auto kernel = area.channels == 4            ? scale_by_alpha<PixelKind<std::uint8_t, 4>>
                      : area.type == SampleType::u8 ? scale_by_alpha<PixelKind<std::uint8_t, 1>>
                                                    : scale_by_alpha<PixelKind<std::uint16_t, 1>>;
  return gpu::launch(stream, kernel, launch, jobs);
}

}  // namespace hipcv::premultiply
