#include "common/gpu/column.hpp"
#include "common/gpu/pointwise.hpp"
#include "kernels/analysis/count/count.hpp"

namespace hipcv::count {
namespace {

constexpr int kThreads = gpu::kRunThreadCount;
constexpr int kBatch = 4;  ///< Rows that a thread counts
constexpr int kCountedRows = kBatch * gpu::kRunThreads.height;
constexpr int kMostSharedBins = 2048;  ///< With more, threads count straight into global memory

struct CountJob {
  BorderedPlane in;
  Recipe recipe;
  Size tile;
  int blocks_across;  ///< Blocks across each tile
};

/// Calls `add(bin, byte of the row, row of the batch)` for each sample.
template <class Kind, class Add>
HIPCV_DEVICE void for_each_bin(const std::array<gpu::Chunk<16>, kBatch>& rows, const gpu::Run& run,
                               const Recipe& recipe, const Add& add) {
  using T = typename Kind::Sample;
  constexpr int kSize = sizeof(T);
  const int entries = kSize == 1 ? 256 : recipe.entries;
  HIPCV_UNROLL
  for (int n = 0; n < kBatch * 16 / kSize; ++n) {
    const int y = n / (16 / kSize);
    const int i = n % (16 / kSize);
    const int value = std::min(gpu::value_of<T>(rows[y], i, recipe.low_padding), entries - 1);
    add(run.channel_of<Kind>(i) * entries + value, run.start + i * kSize, y);
  }
}

/// Counts samples into the tiles' histograms. Each z layer of the launch grid handles one row of tiles.
template <class Kind>
__global__ void __launch_bounds__(kThreads) count_samples(const CountJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Kind::Sample;
  constexpr int kSize = sizeof(T);
  const Recipe& recipe = job.recipe;
  const int entries = kSize == 1 ? 256 : recipe.entries;
  const int bins = entries * Kind::kChannels;
  const int across = gpu::block_x() / job.blocks_across;
  std::uint32_t* totals = recipe.counts + (gpu::layer() * recipe.tiles + across) * bins;
  const auto total_of = [&](int bin) {
    const int value = bin & (entries - 1);
    return totals + bin - value + clamped(value, recipe.lowest, recipe.highest);
  };
  auto* own = reinterpret_cast<std::uint32_t*>(shared);
  const bool has_own = bins <= kMostSharedBins;
  for (int bin = gpu::Run::thread(); has_own && bin < bins; bin += kThreads) own[bin] = 0;
  __syncthreads();

  const int begin = across * job.tile.width * Kind::kBytes;
  const int end = begin + job.tile.width * Kind::kBytes;
  const gpu::Run run{
      (begin / 16 + gpu::block_x() % job.blocks_across * gpu::kRunThreads.width + gpu::thread_x()) * 16, 0,
      0};
  const gpu::Column<16> column(job.in, run.start < end ? run.start : 0);
  const int top = gpu::block_y() * kCountedRows + gpu::thread_y() * kBatch;
  if (run.start < end && top < job.tile.height) {
    const std::array rows = column.rows<kBatch>(gpu::layer() * job.tile.height + top);
    const bool is_all_mine = run.start >= begin && run.start + 16 <= end && top + kBatch <= job.tile.height;
    if (has_own && is_all_mine) {
      for_each_bin<Kind>(rows, run, recipe, [&](int bin, int /*x*/, int /*y*/) { atomicAdd(own + bin, 1U); });
    } else {
      for_each_bin<Kind>(rows, run, recipe, [&](int bin, int x, int y) {
        if (x >= begin && x < end && top + y < job.tile.height) {
          has_own ? atomicAdd(own + bin, 1U) : atomicAdd(total_of(bin), 1U);
        }
      });
    }
  }
  __syncthreads();
  for (int bin = gpu::Run::thread(); has_own && bin < bins; bin += kThreads) {
    if (own[bin] != 0) atomicAdd(total_of(bin), own[bin]);
  }
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const View& shape, gpu::Stream& stream) {
  const auto kernel = for_pixel_kind(shape, [](auto kind) { return &count_samples<decltype(kind)>; });
  return plane_kernel([=, &stream](const View& in, const View& /*out*/) {
    const Size tile = recipe.tile_of(in);
    const int skew = recipe.tiles == 1 ? 0 : 15;  // A tile's first run may start before it
    const int across = divide_up(tile.width * in.pixel_bytes() + skew, gpu::kRunThreads.width * 16);
    const gpu::Launch blocks{{across * recipe.tiles, tile.height},
                             {1, kCountedRows},
                             gpu::kRunThreads,
                             recipe.tiles,
                             4 * kMostSharedBins};
    return gpu::launch(stream, kernel, blocks, CountJob{{in, Border::reflect101}, recipe, tile, across});
  });
}

}  // namespace hipcv::count
