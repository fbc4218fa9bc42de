// One launch fills all the slots that come from 8-bit frames, and a second those from deeper frames. Each
// layer of the grid fills one slot, and reads its arguments from a table.
#include "kernels/geometry/batch/slots.hpp"
#include "kernels/geometry/resample/tiled_pass.hpp"

namespace hipcv::resample {
namespace {

using SlotArguments = tile::Arguments<std::int16_t>;

/// The size of a block's copy of its arguments, which precedes its tile in shared memory.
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
  DeviceBatch(const Layout& out, const Executor& executor) : stream_(*executor.stream), slots_(out) {}

  Status run(std::span<const Frame> in, const Frame& out, std::span<const Cutout> cutouts) const override {
    const bool had_tables = std::exchange(has_tables_, false);
    const Result<bool> changed =
        slots_.assign(cutouts, [&](const Recipe& recipe) { return make_plan(recipe); });
    HIPCV_TRY(changed);
    const auto add_tables = [&] {
      for (std::size_t i = 0; i < cutouts.size(); ++i) {
        if (!slots_.plan_of(i)->kernel) slots_.plan_of(i)->pass.add_tables(tables_);
      }
    };
    if (*changed || !had_tables) HIPCV_TRY(tables_.fill(stream_, add_tables));
    has_tables_ = true;
    for (std::size_t i = 0; i < cutouts.size(); ++i) {
      const SharedKernel& kernel = slots_.plan_of(i)->kernel;
      if (kernel) HIPCV_TRY(kernel->run(in[cutouts[i].input], slots_.frame_of(i, out)));
    }
    for (const SampleType type : {SampleType::u8, SampleType::u16}) {
      HIPCV_TRY(launch_shared(type, in, out, cutouts));
    }
    return {};
  }

 private:
  struct Plan {
    TiledPass<std::int16_t> pass;
    SharedKernel kernel;  ///< Null for a slot that shares a launch with others

    explicit Plan(const Recipe& recipe) : pass(recipe, recipe.passes[0]) {}
  };

  Result<std::unique_ptr<Plan>> make_plan(const Recipe& recipe) const {
    auto plan = std::make_unique<Plan>(recipe);
    if (recipe.uses_floats || plan->pass.shape().shared_bytes + kArgumentBytes > gpu::kMaxSharedBytes) {
      const Planned kernel = device_kernel(recipe, stream_);  // Such slots are rare, and get a launch each.
      HIPCV_TRY(kernel);
      plan->kernel = *kernel;
    }
    return plan;
  }

  Status launch_shared(SampleType type, std::span<const Frame> in, const Frame& out,
                       std::span<const Cutout> cutouts) const {
    gpu::Launch shape{{}, {tile::kThreads, tile::kRows}, {tile::kThreadsPerRow, tile::kRows}};
    arguments_.clear();
    for (std::size_t i = 0; i < cutouts.size(); ++i) {
      const Plan& plan = *slots_.plan_of(i);
      if (plan.kernel || cutouts[i].in.sample_type() != type) continue;
      arguments_.push_back(plan.pass.arguments_for(in[cutouts[i].input], slots_.frame_of(i, out)));
      const gpu::Launch own = plan.pass.shape();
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
  mutable Slots<std::unique_ptr<Plan>> slots_;
  mutable gpu::TableSet tables_;
  mutable bool has_tables_ = false;  ///< Whether the device's tables match the current slots
  mutable std::vector<SlotArguments> arguments_;
  mutable gpu::Table<SlotArguments> table_;
};

}  // namespace

std::unique_ptr<Batch> device_batch(const Layout& out, const Executor& executor) {
  return std::make_unique<DeviceBatch>(out, executor);
}

}  // namespace hipcv::resample
