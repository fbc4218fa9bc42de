#include <map>

#include "common/exec/driver.hpp"
#include "kernels/color/convert/adapter.hpp"
#include "kernels/color/convert/route.hpp"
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
    return {};
  }

 private:
  mutable Slots<OwnedStage> slots_;
  Driver driver_;
};

/// Converts whole frames that the resampler cannot take as they are, so that all their cutouts share that
/// work.
class ConvertingBatch final : public Batch {
 public:
  ConvertingBatch(const Layout& out, const Executor& executor, UnusedSlots unused)
      : out_(out),
        unused_(unused),
        executor_(executor),
        batch_(executor.stream != nullptr ? device_batch(out, executor)
                                          : std::make_unique<HostBatch>(out, executor)) {}

  Status run(std::span<const Frame> in, const Frame& out, std::span<const Cutout> cutouts) const override {
    frames_.assign(in.begin(), in.end());
    cutouts_.assign(cutouts.begin(), cutouts.end());
    ++runs_;
    for (Cutout& cutout : cutouts_) {
      const Layout wanted = usable_layout(cutout.in);
      if (wanted == cutout.in) continue;
      auto& [planned_for, adapter] = adapters_[cutout.input];
      if (!adapter || planned_for != cutout.in) {
        adapter = std::make_unique<convert::Adapter>(cutout.in, wanted, executor_);
      }
      planned_for = std::exchange(cutout.in, wanted);
      const Result<Frame> frame =
          adapter->adapt(in[cutout.input], runs_, {.tone_mapping = cutout.tone_mapping});
      HIPCV_TRY(frame);
      frames_[cutout.input] = *frame;
    }
    HIPCV_TRY(batch_->run(frames_, out, cutouts_));
    if (unused_ == UnusedSlots::left) return {};
    const std::size_t used = dense_bytes(out_) / out_.batch * cutouts.size();
    return clear(out[0].data + used, dense_bytes(out_) - used, executor_);
  }

 private:
  Layout usable_layout(Layout in) const {
    if (!differ_in_light(in, out_)) return convert::resampler_takes(in.format) ? in : unpacked(in);
    in.format = planar_format(in.info().family, in.info().chroma, false, 12);
    in.matrix = kBt709;
    in.light = out_.light;
    return in;
  }

  Layout out_;
  UnusedSlots unused_;
  Executor executor_;
  std::unique_ptr<Batch> batch_;
  mutable std::map<int, std::pair<Layout, std::unique_ptr<convert::Adapter>>>
      adapters_;  ///< The key is an input's index.
  mutable std::uint64_t runs_ = 0;
  mutable std::vector<Frame> frames_;
  mutable std::vector<Cutout> cutouts_;
};

}  // namespace

std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor, UnusedSlots unused) {
  return std::make_unique<ConvertingBatch>(out, executor, unused);
}

}  // namespace hipcv::resample
