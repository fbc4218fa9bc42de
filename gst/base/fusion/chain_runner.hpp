// Does the work of several neighbouring elements as one kernel, on the host or on a GPU.
#pragma once

#include <mutex>
#include <optional>

#include "gst/base/exec/runner.hpp"

namespace hipcv::gst {

/// A buffer that a chain reads or writes. For a chain on the host, it stays mapped while this object lives.
struct HeldFrame {
  Owned<GstBuffer> buffer;
  CapsInfo info;
  gpu::Device* device = nullptr;  ///< The chain runs here, or on the host if this is null.
  HostFrame on_host;

  static Result<std::shared_ptr<const HeldFrame>> hold(Owned<GstBuffer> buffer, const CapsInfo& info,
                                                       gpu::Device* device, GstMapFlags flags);
};

/// The work that would make a frame.
struct PendingWork {
  std::shared_ptr<const HeldFrame> source;
  StageList stages;
  int threads = 0;
};

/// It keeps the fused kernel until the stages change. A deferred frame shares it with its element, and may
/// outlive that, so it has a GPU stream of its own and any thread may use it.
class ChainRunner {
 public:
  Status run(const PendingWork& work, const PadBuffer& output);

 private:
  Status plan(const PendingWork& work);

  std::mutex mutex_;
  std::optional<DeviceRunner> device_runner_;
  StageList stages_;  ///< These are the stages of `processor_`.
  std::unique_ptr<Processor> processor_;
};

}  // namespace hipcv::gst
