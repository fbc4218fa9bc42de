#include "kernels/geometry/resample/batch.hpp"

#include <algorithm>
#include <iterator>

#include "common/exec/bands.hpp"
#include "common/exec/storage.hpp"

namespace hipcv::resample {
namespace {

bool is_planned_alike(const Cutout& a, const Cutout& b) { return a.params == b.params && a.in == b.in; }

/// Threads share out the slots, which are mostly too small to be worth splitting.
class HostBatch final : public Batch {
 public:
  HostBatch(const Layout& out, const Executor& executor)
      : Batch(out, executor),
        size_(out.batch),
        bands_({out.batch, 1, 2 * dense_bytes(out)}, executor.threads) {}

 private:
  Result<std::unique_ptr<Prepared>> prepare(const Recipe& recipe) override {
    Planned kernel = host_kernel(recipe, {.target = executor().target, .threads = 1});
    HIPCV_TRY(kernel);
    auto prepared = std::make_unique<Prepared>();
    prepared->kernel = std::move(*kernel);
    return prepared;
  }

  Status fill_slots(std::span<const Frame> in, const Frame& out, bool /*changed*/) override {
    const auto used = static_cast<int>(slots().size());
    bands_.run(used, 1.0 * used / size_, [&](Rows band, std::uint8_t* /*scratch*/) {
      for (int i = band.begin; i < band.end; ++i) {
        const Slot& slot = slots()[i];
        static_cast<void>(
            slot.prepared->kernel->run(in[slot.cutout.input], frame_of(i, out)));  // Cannot fail
      }
    });
    return {};
  }

  int size_;
  Bands bands_;
};

}  // namespace

Layout Batch::one_slot() const {
  Layout layout = out_;
  layout.batch = 1;
  return layout;
}

Frame Batch::frame_of(std::size_t slot, const Frame& first) const {
  return dense_frame(out_, first[0].data + slot * dense_bytes(one_slot()));
}

Status Batch::assign(std::span<const Cutout> cutouts) {
  if (std::ranges::equal(cutouts, slots_, is_planned_alike, {}, &Slot::cutout)) {
    for (std::size_t i = 0; i < cutouts.size(); ++i) slots_[i].cutout.input = cutouts[i].input;
    return {};
  }
  changed_ = true;
  std::ranges::move(slots_, std::back_inserter(spares_));
  slots_.clear();
  for (const Cutout& cutout : cutouts) {
    const auto spare = std::ranges::find_if(
        spares_, [&](const Slot& slot) { return slot.prepared && is_planned_alike(slot.cutout, cutout); });
    Result<std::unique_ptr<Prepared>> prepared =
        spare != spares_.end() ? std::move(spare->prepared)
                               : prepare(make_recipe(cutout.params, cutout.in, one_slot()));
    HIPCV_TRY(prepared);
    slots_.push_back({cutout, std::move(*prepared)});
  }
  std::erase_if(spares_, [](const Slot& slot) { return !slot.prepared; });
  spares_.erase(spares_.begin(), spares_.end() - std::min<std::ptrdiff_t>(std::ssize(spares_), out_.batch));
  return {};
}

Status Batch::run_all(std::span<const Frame> in, const Frame& out) {
  HIPCV_TRY(fill_slots(in, out, changed_));
  changed_ = false;
  const std::size_t used = slots_.size() * dense_bytes(one_slot());
  return clear(out[0].data + used, dense_bytes(out_) - used, executor_);
}

std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor) {
  if (executor.stream != nullptr) return device_batch(out, executor);
  return std::make_unique<HostBatch>(out, executor);
}

}  // namespace hipcv::resample
