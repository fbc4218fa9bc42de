#include "gst/base/fusion/chain_runner.hpp"

#include <algorithm>

#include "common/fusion/fuse.hpp"
#include "gst/base/memory/spare_chroma.hpp"

namespace hipcv::gst {

Result<std::shared_ptr<const HeldFrame>> HeldFrame::hold(Owned<GstBuffer> buffer, const CapsInfo& info,
                                                         gpu::Device* device, GstMapFlags flags) {
  auto held = std::make_shared<HeldFrame>();
  held->buffer = std::move(buffer);
  held->info = info;
  held->device = device;
  if (device == nullptr) HIPCV_TRY(held->on_host.map(held->buffer.get(), info, flags));
  return std::shared_ptr<const HeldFrame>(std::move(held));
}

Status ChainRunner::plan(const PendingWork& work) {
  gpu::Device* device = work.source->device;
  const bool has_moved = device != (device_runner_ ? &device_runner_->stream().device() : nullptr);
  if (!has_moved && std::ranges::equal(work.stages, stages_, {}, &ListedStage::stage, &ListedStage::stage)) {
    return {};
  }
  // The old kernel goes first, so that the new one can have its device memory.
  stages_.clear();
  processor_.reset();
  if (has_moved) device_runner_.reset();
  if (has_moved && device != nullptr) {
    Result<std::unique_ptr<gpu::Stream>> stream = device->make_stream();
    HIPCV_TRY(stream);
    device_runner_.emplace(std::move(*stream));
  }
  const Executor executor{.stream = device_runner_ ? &device_runner_->stream() : nullptr,
                          .threads = work.threads};
  PlannedProcessor planned = make_processor(fuse(work.stages, work.source->info.layout.shape(), executor));
  HIPCV_TRY(planned);
  processor_ = std::move(*planned);
  stages_ = work.stages;
  return {};
}

Status ChainRunner::run(const PendingWork& work, const PadBuffer& output) {
  const std::scoped_lock lock(mutex_);
  HIPCV_TRY(plan(work));
  const HeldFrame& source = *work.source;
  if (device_runner_) {
    const PadBuffer input{source.buffer.get(), &source.info};
    device_runner_->set_copy_threads(work.threads);
    return device_runner_->run({*processor_, {&input, 1}, output, true});
  }
  HostFrame out;
  HIPCV_TRY(out.map(output.buffer, *output.info, GST_MAP_WRITE));
  HIPCV_TRY(processor_->run({&*source.on_host, 1}, *out));
  return fill_spare_chroma(output.buffer, *output.info, *out, nullptr);
}

}  // namespace hipcv::gst
