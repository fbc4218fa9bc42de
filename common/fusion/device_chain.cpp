#include "common/fusion/device_chain.hpp"

#include <algorithm>

#include "common/exec/stage.hpp"
#include "common/exec/storage.hpp"

namespace hipcv {
namespace {

class DeviceChain final : public Kernel {
 public:
  explicit DeviceChain(gpu::Stream& stream) : executor_{.stream = &stream} {}

  /// Appends a step whose results, of this shape, are then looked up in `tables`.
  Status append(const DeviceStep& step, const ByteTables& tables, const Frame& shape) {
    DeviceTables on_device{};
    for (int p = 0; p < kMaxPlanes; ++p) {
      if (!step.keeps_plane[p]) last_writers_[p] = static_cast<int>(launches_.size());
      if (tables[p].empty()) continue;
      Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(tables[p])), executor_);
      HIPCV_TRY(memory);
      on_device[p] = tables_.emplace_back(std::move(*memory)).get();
    }
    const Planned kernel = step.plan(*executor_.stream, on_device);
    HIPCV_TRY(kernel);
    launches_.push_back({*kernel, shape, step.keeps_plane});
    return {};
  }

  Status run(const Frame& in, const Frame& out) const override {
    Frame from = in;
    std::array<int, kMaxPlanes> turns{};
    for (int index = 0; const Launch& launch : launches_) {
      Frame to = launch.shape;
      for (int p = 0; p < kMaxPlanes && to[p].height != 0; ++p) {
        if (index >= last_writers_[p]) {
          to[p] = out[p];
        } else if (launch.keeps_plane[p]) {
          to[p] = from[p];
        } else {
          const Result<Frame> plane = buffers_[p][turns[p]++ % 2].frame_like({to[p]}, executor_);
          HIPCV_TRY(plane);
          to[p] = (*plane)[0];
        }
      }
      HIPCV_TRY(launch.kernel->run(std::exchange(from, to), to));
      ++index;
    }
    return {};
  }

 private:
  struct Launch {
    SharedKernel kernel;
    Frame shape;
    std::array<bool, kMaxPlanes> keeps_plane;
  };

  Executor executor_;
  std::vector<gpu::Memory> tables_;
  std::vector<Launch> launches_;
  /// For each plane, this is the last launch that changes it, which writes straight to the chain's output.
  std::array<int, kMaxPlanes> last_writers_{};
  /// Earlier launches write each plane to its two buffers in turn.
  mutable std::array<std::array<FrameBuffer, 2>, kMaxPlanes> buffers_;
};

}  // namespace

bool runs_on_device(const StageList& stages) {
  const auto has_step = [](const ListedStage& listed) { return listed.stage->on_device().has_value(); };
  return !stages.empty() && std::ranges::all_of(stages, has_step);
}

Planned device_chain_of(const StageList& stages, gpu::Stream& stream) {
  std::vector<DeviceStep> steps;
  for (const ListedStage& listed : stages) {
    std::optional<DeviceStep> step = listed.stage->on_device();
    if (!step || !listed.shape) return fail("a chain has a stage that cannot run on a GPU");
    steps.push_back(std::move(*step));
  }
  steps.emplace_back();  // Nothing folds into this, or is folded from it.

  auto chain = std::make_unique<DeviceChain>(stream);
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (const std::optional<SampleMap>& map = steps[i].as_map; map && steps[i + 1].plan_gathering) {
      steps[i + 1].plan = std::bind_front(steps[i + 1].plan_gathering, *map);
      continue;
    }
    const std::optional<ByteTables> tables = steps[i].takes_tables ? steps[i + 1].as_tables : std::nullopt;
    HIPCV_TRY(chain->append(steps[i], tables.value_or(ByteTables()), stages[i].shape.value_or(Frame())));
    if (tables) ++i;
  }
  return chain;
}

}  // namespace hipcv
