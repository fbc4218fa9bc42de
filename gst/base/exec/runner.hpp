// Brings buffers to where a kernel runs, and runs it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "common/exec/kernel.hpp"
#include "common/gpu/synced_buffer.hpp"
#include "gst/base/memory/frames.hpp"
#include "gst/base/memory/memory.hpp"

namespace hipcv::gst {

struct Operand {
  GstBuffer* buffer = nullptr;  ///< Null if there is none
  const Port* port = nullptr;
  std::uint64_t serial = 0;  ///< From next_serial(), for a frame that may be used again
  int stream = 0;            ///< Which of the element's inputs it came by
};

/// Never 0, and never the same.
std::uint64_t next_serial();

struct Job {
  Kernel* kernel;  ///< A JointKernel, if there are several inputs
  std::span<const Operand> inputs;
  Operand output;     ///< It may be the first input. With no buffer, the kernel only reads that.
  bool reads_output;  ///< As a kernel that can work in place may

  bool is_in_place() const { return inputs[0].buffer == output.buffer; }
  Status run(std::span<const Frame> in, const Frame& out) const;
};

/// An element's stream on one GPU. With our own memory it only queues work; whoever needs the bytes waits for
/// them.
class DeviceRunner {
 public:
  explicit DeviceRunner(std::unique_ptr<gpu::Stream> stream) : stream_(std::move(stream)) {}

  gpu::Stream& stream() const { return *stream_; }

  /// As Executor::threads, for the copy to pinned memory.
  void set_copy_threads(int threads) { copy_threads_ = threads; }

  /// Whether the buffer's memory is on this GPU: ours, or foreign.
  bool can_reach(GstBuffer* buffer) const;

  /// Frees what was kept for every stream of input but these.
  void keep_only_streams(std::span<const int> streams);

  /// The output can be reached. Any other input is first copied to pinned memory, so it is free at once.
  Status run(const Job& job);

 private:
  struct Place {
    MirroredBytes bytes;
    PlaneOffsets planes;
  };

  struct Staging {
    /// Two, so that one is filled while the other crosses the bus.
    std::array<std::unique_ptr<gpu::SyncedBuffer>, 2> mirrors;
    std::unique_ptr<Kernel> copier;  ///< On one thread, its copy takes several times as long as the upload
    Layout layout;
    int threads = 0;
    PlaneOffsets planes;
    std::uint64_t serial = 0;  ///< Of the frame in the first mirror

    Status prepare(const Layout& next, int next_threads, gpu::Device& device);
  };

  std::optional<MirroredBytes> reachable_mirror(GstBuffer* buffer) const;
  Result<Place> stage(const Operand& input);
  Result<Frame> begin_access(const Operand& operand, gpu::Access access);

  std::unique_ptr<gpu::Stream> stream_;
  std::map<int, Staging> staging_;  ///< For each stream of input
  std::vector<gpu::SyncedBuffer*> in_use_;
  int copy_threads_ = 0;
  bool uses_foreign_memory_ = false;
};

// In these, a null runner is the host.

Status run(const Job& job, DeviceRunner* runner);

inline gpu::Stream* stream_of(const DeviceRunner* runner) {
  return runner != nullptr ? &runner->stream() : nullptr;
}

/// Whether a kernel can work in place on this buffer.
inline bool can_change(GstBuffer* buffer, const DeviceRunner* runner) {
  return owns_pixels(buffer) && (runner == nullptr || runner->can_reach(buffer));
}

}  // namespace hipcv::gst
