#include "common/exec/device_step.hpp"

#include "common/exec/stage.hpp"

namespace hipcv {
namespace {

class StageWithDeviceStep final : public Stage {
 public:
  StageWithDeviceStep(SharedStage stage, DevicePlanner planner)
      : Stage(stage->traits()), stage_(std::move(stage)), planner_(std::move(planner)) {}

  Rows input_rows(Rows rows, int input_height) const override {
    return stage_->input_rows(rows, input_height);
  }
  void fill(const Band& band) const noexcept override { stage_->fill(band); }
  std::optional<Narrowed> narrowed(const SampleMap& wanted) const override {
    return stage_->narrowed(wanted);
  }
  std::optional<DeviceStep> on_device() const override { return plain_step(planner_); }

 private:
  SharedStage stage_;
  DevicePlanner planner_;
};

}  // namespace

DeviceStep plain_step(DevicePlanner planner) {
  return {[planner = std::move(planner)](gpu::Stream& stream, const DeviceTables& /*tables*/) {
    return planner(stream);
  }};
}

OwnedStage with_device_step(SharedStage stage, DevicePlanner planner) {
  return std::make_unique<StageWithDeviceStep>(std::move(stage), std::move(planner));
}

}  // namespace hipcv
