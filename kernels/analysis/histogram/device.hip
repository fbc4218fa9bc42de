#include "common/gpu/pointwise.hpp"
#include "kernels/analysis/histogram/derive.hpp"

namespace hipcv::histogram {
namespace {

constexpr int kThreads = gpu::kRunThreadCount;

struct HistogramJob {
  View in;
  View out;
  Recipe recipe;
  Size tile;
  float inverse_width;
  float inverse_height;
};

struct Block {
  int size;
  int member;
  std::uint64_t* slots;

  /// Runs an inclusive scan with `join` over the members' values, and leaves the results in `slots`.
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
  const auto run = gpu::Run::of(job.out);
  if (run.count == 0) return;
  const gpu::Run::Bytes samples = run.load(job.in);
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
  std::array<int, gpu::Run::kBytes / sizeof(T)> blended;
  HIPCV_UNROLL
  for (int i = 0; i < gpu::Run::kBytes / int{sizeof(T)}; ++i) {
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
  run.store(gpu::chunk_of<T, gpu::Run::kBytes>([&](int i) { return blended[i]; }), job.out);
}

template <class Kind>
Status queue_steps(const Recipe& recipe, const View& in, const View& out, gpu::Stream& stream) {
  const Size tile = recipe.counting().tile_of(in);
  const HistogramJob job{
      in, out, recipe, tile, 1.0F / static_cast<float>(tile.width), 1.0F / static_cast<float>(tile.height)};
  HIPCV_TRY(gpu::launch(stream, derive_tables<typename Kind::Sample>,
                        {{recipe.histograms(), 1}, {1, 1}, {kThreads, 1}, 1, 8 * kThreads}, job));
  return recipe.tiles == 1 ? Status() : gpu::launch(stream, blend_tiles<Kind>, gpu::in_runs(out), job);
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  const auto queue = for_brightness_kind(plane.shape, [](auto kind) { return &queue_steps<decltype(kind)>; });
  return plane_kernel(
      [=, &stream](const View& in, const View& out) { return queue(recipe, in, out, stream); });
}

}  // namespace hipcv::histogram
