// One launch fills all the slots that come from 8-bit frames, and one more those from deeper frames.
// A layer of the grid is a slot, which reads its arguments from a table.
#include "kernels/geometry/resample/batch.hpp"

#include "kernels/geometry/resample/tiled_pass.hpp"

namespace hipcv::resample {
namespace {

using SlotArguments = tile::Arguments<std::int16_t>;

/// A block's copy of its arguments, ahead of its tile.
constexpr int kArgumentBytes = round_up<int>(sizeof(SlotArguments), 16);

struct SlotTable {
  const SlotArguments* slots;
};

template <class Sample>
__global__ void __launch_bounds__(tile::kThreads) resample_slots(const SlotTable table) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const SlotArguments& given = table.slots[gpu::layer()];
  if (gpu::block_x() * given.tile_width >= given.grid.width) return;
  for (int i = gpu::thread_y() * tile::kThreadsPerRow + gpu::thread_x(); i < int{sizeof given} / 8;
       i += tile::kThreads) {
    reinterpret_cast<std::uint64_t*>(shared)[i] = reinterpret_cast<const std::uint64_t*>(&given)[i];
  }
  __syncthreads();
  const auto& arguments = *reinterpret_cast<const SlotArguments*>(shared);
  auto* values = reinterpret_cast<std::int16_t*>(shared + kArgumentBytes / 16);
  tile::fill_tile<std::int16_t, Sample>(arguments, values);
  __syncthreads();
  tile::finish_tile<std::int16_t, 3>(arguments, values);
}

class DeviceBatch final : public Batch {
 public:
  DeviceBatch(const Layout& out, const Executor& executor)
      : Batch(out, executor), stream_(*executor.stream) {}

 private:
  struct Shared final : Prepared {
    TiledPass<std::int16_t> pass;

    explicit Shared(const Recipe& recipe) : pass(recipe, recipe.passes[0]) {}
  };

  static TiledPass<std::int16_t>& pass_of(const Slot& slot) {
    return static_cast<Shared&>(*slot.prepared).pass;
  }

  Result<std::unique_ptr<Prepared>> prepare(const Recipe& recipe) override {
    auto prepared = std::make_unique<Shared>(recipe);
    if (recipe.uses_floats || prepared->pass.shape().shared_bytes + kArgumentBytes > gpu::kMaxSharedBytes) {
      Planned kernel = device_kernel(recipe, stream_);  // These are rare, and get a launch each
      HIPCV_TRY(kernel);
      prepared->kernel = std::move(*kernel);
    }
    return prepared;
  }

  Status fill_slots(std::span<const Frame> in, const Frame& out, bool changed) override {
    const auto add_tables = [&] {
      for (const Slot& slot : slots()) {
        if (!slot.prepared->kernel) pass_of(slot).add_tables(tables_);
      }
    };
    if (changed) HIPCV_TRY(tables_.fill(stream_, add_tables));
    for (std::size_t i = 0; i < slots().size(); ++i) {
      const auto& [cutout, prepared] = slots()[i];
      if (prepared->kernel) HIPCV_TRY(prepared->kernel->run(in[cutout.input], frame_of(i, out)));
    }
    HIPCV_TRY(launch_shared(SampleType::u8, in, out));
    return launch_shared(SampleType::u16, in, out);
  }

  Status launch_shared(SampleType type, std::span<const Frame> in, const Frame& out) {
    gpu::Launch shape{{}, {tile::kThreads, tile::kRows}, {tile::kThreadsPerRow, tile::kRows}};
    arguments_.clear();
    for (std::size_t i = 0; i < slots().size(); ++i) {
      const Slot& slot = slots()[i];
      if (slot.prepared->kernel || slot.cutout.in.sample_type() != type) continue;
      arguments_.push_back(pass_of(slot).arguments_for(in[slot.cutout.input], frame_of(i, out)));
      const gpu::Launch own = pass_of(slot).shape();
      shape.items = own.items;
      shape.tile.width = std::min(shape.tile.width, own.tile.width);
      shape.shared_bytes = std::max(shape.shared_bytes, own.shared_bytes + kArgumentBytes);
    }
    if (arguments_.empty()) return {};
    shape.layers = static_cast<int>(arguments_.size());
    HIPCV_TRY(table_.assign(stream_, arguments_));
    return gpu::launch(stream_,
                       type == SampleType::u8 ? resample_slots<std::uint8_t> : resample_slots<std::uint16_t>,
                       shape, SlotTable{table_.data()});
  }

  gpu::Stream& stream_;
  gpu::TableSet tables_;
  std::vector<SlotArguments> arguments_;
  gpu::Table<SlotArguments> table_;
};

}  // namespace

std::unique_ptr<Batch> device_batch(const Layout& out, const Executor& executor) {
  return std::make_unique<DeviceBatch>(out, executor);
}

}  // namespace hipcv::resample
