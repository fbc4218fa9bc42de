// A deferred frame is one whose pixels have not been computed. It holds a source frame and the stages that
// make it, so that the next element can run those together with its own. To anybody else it is system memory,
// or our GPU memory, and it is computed when it is first used.
#pragma once

#include "gst/base/fusion/chain_runner.hpp"

namespace hipcv::gst {

class DeferredFrame final : public gpu::PendingWrite {
 public:
  /// The work will fill `target`, which has default strides.
  DeferredFrame(PendingWork work, std::shared_ptr<const HeldFrame> target,
                std::shared_ptr<ChainRunner> runner)
      : work_(std::move(work)), target_(std::move(target)), runner_(std::move(runner)) {}

  /// Returns the work of a buffer that is a whole deferred frame for these caps, unless it has been done.
  static std::optional<PendingWork> work_of(GstBuffer* buffer, const CapsInfo& info);

  /// Returns a buffer that stands for the frame, and keeps it alive. It has no times or other metas.
  static Owned<GstBuffer> buffer_for(std::shared_ptr<DeferredFrame> frame);

  /// Does the work unless it has been done, and lets go of the source. Any thread may call this.
  Status compute() override;

  /// Returns the pixels of a frame that is computed on the host.
  std::uint8_t* data() const { return (*target_->on_host)[0].data; }

 private:
  std::mutex mutex_;
  std::optional<PendingWork> work_;
  std::shared_ptr<const HeldFrame> target_;
  std::shared_ptr<ChainRunner> runner_;
};

}  // namespace hipcv::gst
