#include "common/gpu/chunk.hpp"
#include "kernels/areas/planewise.hpp"

namespace hipcv::areas {
namespace {

constexpr Size kThreads{64, 4};
constexpr int kBytes = 16;

struct CopyJob {
  View from;
  View to;
  bool fills;
  std::uint32_t word;
};

__global__ void __launch_bounds__(kThreads.width* kThreads.height) copy_plane(const CopyJob job) {
  const int start = (gpu::block_x() * kThreads.width + gpu::thread_x()) * kBytes;
  const int y = gpu::block_y() * kThreads.height + gpu::thread_y();
  const int count = job.to.row_bytes() - start;
  if (count <= 0 || y >= job.to.height) return;
  const auto bytes = job.fills ? gpu::Chunk<kBytes>{{job.word, job.word, job.word, job.word}}
                               : gpu::Chunk<kBytes>::load(job.from.row(y) + start, 0, count);
  bytes.store(job.to.row(y) + start, count);
}

class DeviceCopy final : public PlaneFilter {
 public:
  DeviceCopy(std::optional<std::uint32_t> word, gpu::Stream& stream) : word_(word), stream_(stream) {}

  Status run(const View& in, const View& out) override {
    const gpu::Launch shape{
        {out.row_bytes(), out.height}, {kThreads.width * kBytes, kThreads.height}, kThreads};
    return gpu::launch(stream_, copy_plane, shape, CopyJob{in, out, word_.has_value(), word_.value_or(0)});
  }

 private:
  std::optional<std::uint32_t> word_;
  gpu::Stream& stream_;
};

}  // namespace

std::unique_ptr<PlaneFilter> device_copy(std::optional<std::uint32_t> word, gpu::Stream& stream) {
  return std::make_unique<DeviceCopy>(word, stream);
}

}  // namespace hipcv::areas
