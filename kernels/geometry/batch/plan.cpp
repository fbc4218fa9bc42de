#include "common/exec/driver.hpp"
#include "kernels/geometry/batch/slots.hpp"

namespace hipcv::resample {
namespace {

/// Each thread fills whole slots, because most slots are too small to be worth splitting.
class HostBatch final : public Batch {
 public:
  HostBatch(const Layout& out, const Executor& executor) : slots_(out), driver_(executor) {}

  Status run(std::span<const Frame> in, const Frame& out, std::span<const Cutout> cutouts) const override {
    HIPCV_TRY(slots_.assign(
        cutouts, [&](const Recipe& recipe) { return host_stage(recipe, driver_.executor().target); }));
    Driver::Job job{{0, static_cast<int>(cutouts.size())},
                    static_cast<double>(cutouts.size() * slots_.slot_bytes())};
    for (std::size_t i = 0; i < cutouts.size(); ++i) {
      job.scratch_bytes = std::max(job.scratch_bytes, slots_.plan_of(i)->traits().scratch_bytes);
    }
    driver_.for_each_band(job, [&](Rows some, std::uint8_t* scratch) {
      for (int i = some.begin; i < some.end; ++i) {
        driver_.fill(*slots_.plan_of(i),
                     {in[cutouts[i].input], slots_.frame_of(i, out), {0, out[0].height}, scratch});
      }
    });
    return slots_.clear_unused(out, driver_.executor());
  }

 private:
  mutable Slots<OwnedStage> slots_;
  Driver driver_;
};

}  // namespace

std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor) {
  if (executor.stream != nullptr) return device_batch(out, executor);
  return std::make_unique<HostBatch>(out, executor);
}

}  // namespace hipcv::resample
