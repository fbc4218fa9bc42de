// Each thread gathers four adjacent bytes of a few rows, whatever samples they belong to, so one kernel
// serves every format. One launch does all planes.
#include <algorithm>
#include <memory>

#include "common/fusion/gather.hpp"
#include "common/gpu/chunk.hpp"
#include "common/gpu/table.hpp"

namespace hipcv::gather {
namespace {

constexpr int kThreads = 128;
constexpr int kRun = Sources::kCount;  ///< A thread makes this many bytes of this many rows.

struct PlaneJob {
  View from;
  View to;
  const Sources* columns;
  const Sources* rows;
  const std::uint8_t* table;
};

/// Each plane has a layer of the grid.
using PlaneJobs = std::array<PlaneJob, kMaxPlanes>;

__global__ void __launch_bounds__(kThreads) gather_samples(const PlaneJobs jobs) {
  const PlaneJob& job = jobs[gpu::layer()];
  const int index = gpu::block_x() * kThreads + gpu::thread_x();
  const int top = gpu::block_y() * kRun;
  const int room = job.to.row_bytes() - index * kRun;
  if (room <= 0 || top >= job.to.height) return;
  const Sources columns = job.columns[index];
  const Sources rows = job.rows[gpu::block_y()];

  // Nothing is stored until all is loaded, so the loads can be in flight together.
  std::array<std::array<std::uint8_t, kRun>, kRun> bytes;
  HIPCV_UNROLL
  for (int r = 0; r < kRun; ++r) {
    const std::uint8_t* row = job.from.row(rows.at[r]);
    HIPCV_UNROLL
    for (int i = 0; i < kRun; ++i) bytes[r][i] = row[columns.at[i]];
  }
  if (job.table != nullptr) {
    int channel = static_cast<int>(static_cast<unsigned>(index * kRun) % job.to.channels);
    HIPCV_UNROLL
    for (int i = 0; i < kRun; ++i) {
      HIPCV_UNROLL
      for (int r = 0; r < kRun; ++r) bytes[r][i] = job.table[channel * 256 + bytes[r][i]];
      channel = channel + 1 < job.to.channels ? channel + 1 : 0;
    }
  }
  HIPCV_UNROLL
  for (int r = 0; r < kRun; ++r) {
    const auto run = gpu::Chunk<kRun>::of([&](int i) { return bytes[r][i]; });
    if (top + r < job.to.height) run.store(job.to.row(top + r) + index * kRun, room);
  }
}

class DeviceGatherer final : public Kernel {
 public:
  explicit DeviceGatherer(gpu::Stream& stream) : stream_(stream) {}

  Status prepare(const SampleMap& map, const Frame& shape, const DeviceTables& tables) {
    shape_.layers = static_cast<int>(map.planes.size());
    for (int p = 0; p < shape_.layers; ++p) {
      shape_.items = {std::max(shape_.items.width, shape[p].row_bytes()), shape[0].height};
    }
    return sources_.fill(stream_, [&] {
      for (int p = 0; const auto& [columns, rows] : map.planes) {
        jobs_[p].columns = sources_.add(sources_of(columns, shape[p].pixel_bytes()));
        jobs_[p].rows = sources_.add(sources_of(rows, 1));
        jobs_[p].table = tables[p];
        ++p;
      }
    });
  }

  Status run(const Frame& in, const Frame& out) const override {
    PlaneJobs jobs = jobs_;
    for (int p = 0; p < shape_.layers; ++p) {
      jobs[p].from = in[p];
      jobs[p].to = out[p];
    }
    return gpu::launch(stream_, gather_samples, shape_, jobs);
  }

 private:
  gpu::Stream& stream_;
  gpu::TableSet sources_;
  PlaneJobs jobs_{};
  gpu::Launch shape_{{}, {kThreads * kRun, kRun}, {kThreads, 1}};
};

}  // namespace

Planned device_kernel(const SampleMap& map, const Frame& out, const DeviceTables& tables,
                      gpu::Stream& stream) {
  auto kernel = std::make_unique<DeviceGatherer>(stream);
  HIPCV_TRY(kernel->prepare(map, out, tables));
  return kernel;
}

}  // namespace hipcv::gather
