// Maps or uploads buffers to where a kernel runs, and runs it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "gst/base/exec/processor.hpp"
#include "gst/base/memory/frames.hpp"
#include "gst/base/memory/memory.hpp"

namespace hipcv::gst {

/// One run of a processor's kernel.
struct KernelJob {
  Processor& processor;
  std::span<const PadBuffer> inputs;
  PadBuffer output;   ///< This may be the first input. If it has no buffer, the kernel only reads.
  bool reads_output;  ///< The kernel may read what it has written

  bool is_in_place() const { return inputs[0].buffer == output.buffer; }
};

Status run_on_host(const KernelJob& job);

/// An element's stream on one GPU. With our own memory it only queues work, and a later map waits for that.
class DeviceRunner {
 public:
  explicit DeviceRunner(std::unique_ptr<gpu::Stream> stream) : stream_(std::move(stream)) {}

  gpu::Stream& stream() const { return *stream_; }

  /// Sets how many threads copy frames to pinned memory, as Executor::threads does.
  void set_copy_threads(int threads) { copy_threads_ = threads; }

  /// Returns whether the buffer's memory, ours or foreign, is on this GPU.
  bool can_reach(GstBuffer* buffer) const;

  /// Frees the staging buffers of every sink pad but these.
  void keep_only_pads(std::span<const int> indices);

  /// The output must be on this GPU. An input that is not is copied to pinned memory, and is then free.
  Status run(const KernelJob& job);

 private:
  struct Place {
    SyncedBytes bytes;
    PlaneOffsets planes;
  };

  struct Staging {
    /// There are two, so that one is filled while the other is uploaded.
    std::array<std::unique_ptr<gpu::SyncedBuffer>, 2> buffers;
    SharedKernel copier;  ///< A copy on one thread would take several times as long as the upload
    Layout layout;
    int threads = 0;
    PlaneOffsets planes;
    std::uint64_t serial = 0;  ///< The serial of the frame in the first buffer

    Status prepare(const Layout& next, int next_threads, gpu::Device& device);
  };

  std::optional<SyncedBytes> reachable_bytes(GstBuffer* buffer) const;
  Result<Place> stage(const PadBuffer& input);
  Result<Frame> begin_access(const PadBuffer& frame, gpu::Access access);

  std::unique_ptr<gpu::Stream> stream_;
  std::map<int, Staging> staging_;  ///< The key is a sink pad's index
  std::vector<gpu::SyncedBuffer*> in_use_;
  int copy_threads_ = 0;
  bool uses_foreign_memory_ = false;
};

/// A null runner stands for the host, whose stream is null too.
inline gpu::Stream* stream_of(const DeviceRunner* runner) {
  return runner != nullptr ? &runner->stream() : nullptr;
}

}  // namespace hipcv::gst
