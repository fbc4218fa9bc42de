#include "common/gpu/column.hpp"
#include "kernels/areas/pointwise.hpp"
#include "kernels/histogram/derive.hpp"

namespace hipcv::histogram {
namespace {

constexpr int kThreads = areas::kRunThreadCount;
constexpr int kBatch = 4;  ///< Rows that a thread counts
constexpr int kCountedRows = kBatch * areas::kRunThreads.height;
constexpr int kMostSharedBins = 1024;  ///< With more, threads count straight into global memory

struct HistogramJob {
  BorderedPlane in;
  View out;
  Recipe recipe;
  Size tile;
  int blocks_across;  ///< In each tile
  float inverse_width;
  float inverse_height;
};

/// Calls `add(bin, byte of the row, row of the batch)` for each sample.
template <class Kind, class Add>
HIPCV_DEVICE void for_each_bin(const std::array<gpu::Chunk<16>, kBatch>& rows, const areas::Run& run,
                               const curves::Shape& shape, const Add& add) {
  using T = typename Kind::Sample;
  constexpr int kSize = sizeof(T);
  const int entries = kSize == 1 ? 256 : shape.entries;
  HIPCV_UNROLL
  for (int n = 0; n < kBatch * 16 / kSize; ++n) {
    const int y = n / (16 / kSize);
    const int i = n % (16 / kSize);
    const int value = std::min(gpu::value_of<T>(rows[y], i, shape.low_padding), entries - 1);
    add(run.channel_of<Kind>(i) * entries + value, run.start + i * kSize, y);
  }
}

/// A layer is a row of tiles.
template <class Kind>
__global__ void __launch_bounds__(kThreads) count_samples(const HistogramJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Kind::Sample;
  constexpr int kSize = sizeof(T);
  const Recipe& recipe = job.recipe;
  const int entries = kSize == 1 ? 256 : recipe.shape.entries;
  const int bins = entries * Kind::kChannels;
  const int across = gpu::block_x() / job.blocks_across;
  std::uint32_t* totals = recipe.counts + (gpu::layer() * recipe.tiles + across) * bins;
  const auto total_of = [&](int bin) {
    const int value = bin & (entries - 1);
    return totals + bin - value + clamped(value, recipe.black, recipe.white);
  };
  auto* own = reinterpret_cast<std::uint32_t*>(shared);
  const bool has_own = bins <= kMostSharedBins;
  for (int bin = areas::Run::thread(); has_own && bin < bins; bin += kThreads) own[bin] = 0;
  __syncthreads();

  const int begin = across * job.tile.width * Kind::kBytes;
  const int end = begin + job.tile.width * Kind::kBytes;
  const areas::Run run{
      (begin / 16 + gpu::block_x() % job.blocks_across * areas::kRunThreads.width + gpu::thread_x()) * 16, 0,
      0};
  const gpu::Column<16> column(job.in, run.start < end ? run.start : 0);
  const int top = gpu::block_y() * kCountedRows + gpu::thread_y() * kBatch;
  if (run.start < end && top < job.tile.height) {
    const std::array rows = column.rows<kBatch>(gpu::layer() * job.tile.height + top);
    const bool is_all_mine = run.start >= begin && run.start + 16 <= end && top + kBatch <= job.tile.height;
    if (has_own && is_all_mine) {
      for_each_bin<Kind>(rows, run, recipe.shape,
                         [&](int bin, int /*x*/, int /*y*/) { atomicAdd(own + bin, 1U); });
    } else {
      for_each_bin<Kind>(rows, run, recipe.shape, [&](int bin, int x, int y) {
        if (x >= begin && x < end && top + y < job.tile.height) {
          has_own ? atomicAdd(own + bin, 1U) : atomicAdd(total_of(bin), 1U);
        }
      });
    }
  }
  __syncthreads();
  for (int bin = areas::Run::thread(); has_own && bin < bins; bin += kThreads) {
    if (own[bin] != 0) atomicAdd(total_of(bin), own[bin]);
  }
}

struct Block {
  int size;
  int member;
  std::uint64_t* slots;

  /// Leaves in each member's slot what `join` makes of its value and all before it.
  template <class Join>
  HIPCV_DEVICE void scan(std::uint64_t value, const Join& join) const {
    __syncthreads();
    slots[member] = value;
    for (int gap = 1; gap < size; gap *= 2) {
      __syncthreads();
      if (member >= gap) value = join(value, slots[member - gap]);
      __syncthreads();
      slots[member] = value;
    }
    __syncthreads();
  }

  HIPCV_DEVICE Sums sums(std::uint64_t value) const {
    scan(value, [](std::uint64_t a, std::uint64_t b) { return a + b; });
    return {slots[member] - value, slots[size - 1]};
  }

  HIPCV_DEVICE std::uint64_t greatest(std::uint64_t value) const {
    scan(value, [](std::uint64_t a, std::uint64_t b) { return a > b ? a : b; });
    return slots[size - 1];
  }
};

template <class T>
__global__ void __launch_bounds__(kThreads) derive_tables(const HistogramJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const Block team{kThreads, gpu::thread_x(), reinterpret_cast<std::uint64_t*>(shared)};
  Derivation<T, Block>(job.recipe, gpu::block_x(), job.tile.width * job.tile.height, team).run();
}

template <class Kind>
__global__ void __launch_bounds__(kThreads) blend_tiles(const HistogramJob job) {
  using T = typename Kind::Sample;
  const Recipe& recipe = job.recipe;
  const auto run = areas::Run::of(job.out);
  if (run.count == 0) return;
  const areas::Run::Bytes samples = run.load(job.in.view);
  const int entries = sizeof(T) == 1 ? 256 : recipe.shape.entries;
  const int padding = sizeof(T) == 1 ? 0 : recipe.shape.low_padding;
  const int tile_entries = entries * Kind::kChannels;
  const Cell row = Cell::at(run.y, job.tile.height);
  const float below = (static_cast<float>(run.y) - row.origin()) * job.inverse_height;
  const T* upper =
      reinterpret_cast<const T*>(recipe.tables) + row.tile(0, recipe.tiles) * recipe.tiles * tile_entries;
  const T* lower =
      reinterpret_cast<const T*>(recipe.tables) + row.tile(1, recipe.tiles) * recipe.tiles * tile_entries;

  int x = run.start / Kind::kBytes;
  Cell cell = Cell::at(x, job.tile.width);
  float place = static_cast<float>(x) - cell.origin();
  std::array<int, areas::Run::kBytes / sizeof(T)> blended;
  HIPCV_UNROLL
  for (int i = 0; i < areas::Run::kBytes / int{sizeof(T)}; ++i) {
    const int channel = run.template channel_of<Kind>(i);
    if (i > 0 && channel == 0) {
      place += 1;
      if (++x == cell.end()) {
        ++cell.index;
        place -= static_cast<float>(job.tile.width);
      }
    }
    const int entry = channel * entries + std::min(gpu::value_of<T>(samples, i, padding), entries - 1);
    const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
    const auto along = [&](const T* tables) {
      const auto value = [&](int side) {
        return gpu::to_float(tables[cell.tile(side, recipe.tiles) * tile_entries + entry] >> padding);
      };
      return mix(value(0), value(1), place * job.inverse_width);
    };
    blended[i] = round_to_even(mix(along(upper), along(lower), below)) << padding;
  }
  run.store(gpu::chunk_of<T, areas::Run::kBytes>([&](int i) { return blended[i]; }), job.out);
}

template <class Kind>
Status queue_steps(const Recipe& recipe, const View& in, const View& out, gpu::Stream& stream) {
  const Size tile = recipe.tile_of(in);
  const int skew = recipe.tiles == 1 ? 0 : 15;  // A tile's first run may start before it
  const int across = divide_up(tile.width * Kind::kBytes + skew, areas::kRunThreads.width * 16);
  const HistogramJob job{{in, Border::reflect101},
                         out,
                         recipe,
                         tile,
                         across,
                         1.0F / static_cast<float>(tile.width),
                         1.0F / static_cast<float>(tile.height)};
  HIPCV_TRY(gpu::launch(stream, count_samples<Kind>,
                        {{across * recipe.tiles, tile.height},
                         {1, kCountedRows},
                         areas::kRunThreads,
                         recipe.tiles,
                         4 * kMostSharedBins},
                        job));
  HIPCV_TRY(gpu::launch(stream, derive_tables<typename Kind::Sample>,
                        {{recipe.histograms(), 1}, {1, 1}, {kThreads, 1}, 1, 8 * kThreads}, job));
  return recipe.tiles == 1 ? Status() : gpu::launch(stream, blend_tiles<Kind>, areas::in_runs(out), job);
}

}  // namespace

areas::PlannedPlane device_filter(const Recipe& recipe, const areas::PlaneSpec& plane, gpu::Stream& stream) {
  const auto queue = for_brightness_kind(plane.shape, [](auto kind) { return &queue_steps<decltype(kind)>; });
  return areas::plane_filter(
      [=, &stream](const View& in, const View& out) { return queue(recipe, in, out, stream); });
}

}  // namespace hipcv::histogram
