// A deferred frame is one whose pixels have not been computed. It holds a source frame and the stages that
// make it, so that the next element can run those together with its own. To anybody else it is system memory,
// which is computed when it is first mapped.
#pragma once

#include <mutex>
#include <optional>

#include "common/exec/kernel.hpp"
#include "gst/base/memory/frames.hpp"

namespace hipcv::gst {

/// A buffer that stays mapped for as long as this object lives.
struct HeldFrame {
  Owned<GstBuffer> buffer;
  HostFrame frame;

  static Result<std::shared_ptr<const HeldFrame>> map(Owned<GstBuffer> buffer, const CapsInfo& info,
                                                      GstMapFlags flags);
};

/// The work that would make a frame.
struct PendingWork {
  std::shared_ptr<const HeldFrame> source;
  StageList stages;
};

class DeferredFrame {
 public:
  /// The work will fill `target`, which has the default strides for `layout`.
  DeferredFrame(PendingWork work, std::shared_ptr<const HeldFrame> target, const Layout& layout, int threads)
      : work_(std::move(work)), target_(std::move(target)), layout_(layout), threads_(threads) {}

  /// Returns the work of a buffer that is a whole deferred frame for these caps, unless it has been done.
  static std::optional<PendingWork> work_of(GstBuffer* buffer, const CapsInfo& info);

  /// Returns a memory for a frame's buffer. It keeps the frame alive.
  static GstMemory* memory_for(std::shared_ptr<DeferredFrame> frame);

  /// Does the work unless it has been done, and lets go of the source. Any thread may call this.
  Status compute();

  std::uint8_t* data() const { return (*target_->frame)[0].data; }

 private:
  std::mutex mutex_;
  std::optional<PendingWork> work_;
  std::shared_ptr<const HeldFrame> target_;
  Layout layout_;
  int threads_;
};

}  // namespace hipcv::gst
