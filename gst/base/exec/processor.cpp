#include "gst/base/exec/processor.hpp"

#include <algorithm>
#include <atomic>

#include "common/fusion/device_chain.hpp"

namespace hipcv::gst {
namespace {

struct PlainProcessor final : ProcessorWith<> {
  Status run(std::span<const Frame> in, const Frame& out) override { return kernel->run(in[0], out); }
  bool may_have_stages() const override { return true; }
  StageList make_stages() const override { return kernel->stages(); }
};

}  // namespace

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

const StageList* Processor::stages(bool for_gpu) {
  if (!stages_) stages_ = make_stages();
  if (stages_->empty()) return nullptr;
  if (!for_gpu) return &*stages_;
  if (!stages_run_on_gpu_) stages_run_on_gpu_ = runs_on_device(*stages_);
  return *stages_run_on_gpu_ ? &*stages_ : nullptr;
}

PlannedProcessor make_processor(const Planned& kernel) { return make_processor<PlainProcessor>(kernel); }

Processor* ProcessorCache::find(const gpu::Stream* stream, std::span<const Layout> inputs) const {
  for (const Entry& entry : entries_) {
    if (entry.stream == stream && std::ranges::equal(entry.inputs, inputs)) return entry.processor.get();
  }
  return nullptr;
}

Result<Processor*> ProcessorCache::add(const gpu::Stream* stream, std::span<const Layout> inputs,
                                       PlannedProcessor planned) {
  HIPCV_TRY(planned);
  const auto have_same_caps = [](Layout a, const Layout& b) {
    a.interlaced = b.interlaced;
    return a == b;
  };
  if (!entries_.empty() && !std::ranges::equal(entries_[0].inputs, inputs, have_same_caps)) clear();
  entries_.push_back({stream, {inputs.begin(), inputs.end()}, std::move(*planned)});
  return entries_.back().processor.get();
}

}  // namespace hipcv::gst
