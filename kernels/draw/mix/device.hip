// One launch runs the resampler's passes for many pictures. Each layer of the grid runs one pass, and reads
// its arguments from a table.
#include "kernels/draw/mix/scaler.hpp"
#include "kernels/geometry/resample/tiled_pass.hpp"

namespace hipcv::mix {
namespace {

namespace tile = resample::tile;

struct ListedPass {
  tile::Arguments<std::int16_t> arguments;
  int slots;
};

/// The size of a block's copy of its pass, which precedes its tile in shared memory.
constexpr int kPassBytes = round_up<int>(sizeof(ListedPass), 16);

struct PassTable {
  const ListedPass* passes;
};

template <class Sample>
__global__ void __launch_bounds__(tile::kThreads) scale_pictures(const PassTable table) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const ListedPass& given = table.passes[gpu::layer()];
  if (gpu::block_x() * given.arguments.tile_width >= given.arguments.grid.width ||
      gpu::block_y() * tile::kRows >= given.arguments.grid.height) {
    return;
  }
  for (int i = gpu::thread_y() * tile::kThreadsPerRow + gpu::thread_x(); i < int{sizeof given} / 8;
       i += tile::kThreads) {
    reinterpret_cast<std::uint64_t*>(shared)[i] = reinterpret_cast<const std::uint64_t*>(&given)[i];
  }
  __syncthreads();
  const auto& pass = *reinterpret_cast<const ListedPass*>(shared);
  auto* values = reinterpret_cast<std::int16_t*>(shared + kPassBytes / 16);
  tile::fill_tile<std::int16_t, Sample>(pass.arguments, values);
  __syncthreads();
  if (pass.slots == 1) {
    tile::finish_tile<std::int16_t, 1>(pass.arguments, values);
  } else if (pass.slots == 2) {
    tile::finish_tile<std::int16_t, 2>(pass.arguments, values);
  } else {
    tile::finish_tile<std::int16_t, 3>(pass.arguments, values);
  }
}

struct TiledPasses final : DeviceScaler::Passes {
  struct Pass {
    resample::TiledPass<std::int16_t> tiled;
    int slots;
  };

  gpu::Stream& stream;
  std::vector<Pass> passes;
  gpu::TableSet tables;
  bool is_deep = false;

  explicit TiledPasses(gpu::Stream& on) : stream(on) {}

  Result<bool> plan(const resample::Recipe& recipe) override {
    passes.clear();
    if (recipe.uses_floats) return false;
    for (const resample::Pass& pass : recipe.passes) {
      passes.push_back({{recipe, pass}, pass.slots});
      if (passes.back().tiled.shape().shared_bytes + kPassBytes > gpu::kMaxSharedBytes) return false;
    }
    is_deep = recipe.in.sample_type() == SampleType::u16;
    HIPCV_TRY(tables.fill(stream, [&] {
      for (Pass& pass : passes) pass.tiled.add_tables(tables);
    }));
    return true;
  }
};

class SharedLaunches final : public DeviceScaler {
 public:
  explicit SharedLaunches(gpu::Stream& stream) : stream_(stream) {}

  std::unique_ptr<Passes> make_passes() override { return std::make_unique<TiledPasses>(stream_); }

  void add(const Passes& passes, const Frame& in, const Frame& out) override {
    const auto& own = static_cast<const TiledPasses&>(passes);
    for (const TiledPasses::Pass& pass : own.passes) {
      const gpu::Launch shape = pass.tiled.shape();
      const Size blocks{divide_up(shape.items.width, shape.tile.width),
                        divide_up(shape.items.height, shape.tile.height)};
      Group& group = group_for(blocks, own.is_deep);
      group.blocks = {std::max(group.blocks.width, blocks.width),
                      std::max(group.blocks.height, blocks.height)};
      group.fewest_blocks = std::min(group.fewest_blocks, blocks.width * blocks.height);
      group.shared_bytes = std::max(group.shared_bytes, shape.shared_bytes + kPassBytes);
      group.passes.push_back({pass.tiled.arguments_for(in, out), pass.slots});
    }
  }

  Status launch() override {
    all_.clear();
    for (const Group& group : groups_) all_.insert(all_.end(), group.passes.begin(), group.passes.end());
    HIPCV_TRY(table_.assign(stream_, all_));
    const ListedPass* first = table_.data();
    for (const Group& group : groups_) {
      const gpu::Launch shape{group.blocks,
                              {1, 1},
                              {tile::kThreadsPerRow, tile::kRows},
                              static_cast<int>(group.passes.size()),
                              group.shared_bytes};
      HIPCV_TRY(gpu::launch(stream_,
                            group.is_deep ? scale_pictures<std::uint16_t> : scale_pictures<std::uint8_t>,
                            shape, PassTable{first}));
      first += group.passes.size();
    }
    return {};
  }

  void clear() override { groups_.clear(); }

 private:
  /// The passes of one launch.
  struct Group {
    bool is_deep;
    Size blocks;  ///< Every pass gets this many, and those that it does not need return at once.
    int fewest_blocks;
    int shared_bytes = 0;
    std::vector<ListedPass> passes{};
  };

  /// A pass that is far smaller or larger than the others gets another launch, to save those idle blocks.
  Group& group_for(Size blocks, bool is_deep) {
    constexpr int kMostIdleShare = 16;
    constexpr int kFewBlocks = 256;
    for (Group& group : groups_) {
      const int joint =
          std::max(group.blocks.width, blocks.width) * std::max(group.blocks.height, blocks.height);
      const int fewest = std::min(group.fewest_blocks, blocks.width * blocks.height);
      if (group.is_deep == is_deep && (joint <= kFewBlocks || joint / kMostIdleShare <= fewest)) return group;
    }
    groups_.push_back({is_deep, blocks, blocks.width * blocks.height});
    return groups_.back();
  }

  gpu::Stream& stream_;
  std::vector<Group> groups_;
  std::vector<ListedPass> all_;
  gpu::Table<ListedPass> table_;
};

}  // namespace

std::unique_ptr<DeviceScaler> device_scaler(gpu::Stream& stream) {
  return std::make_unique<SharedLaunches>(stream);
}

}  // namespace hipcv::mix
