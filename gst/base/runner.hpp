// Brings buffers to where a kernel runs, and runs it.
#pragma once

#include <array>
#include <memory>

#include "common/gpu/mirror.hpp"
#include "common/kernel.hpp"
#include "gst/base/frames.hpp"
#include "gst/base/memory.hpp"

namespace hipcv::gst {

struct Job {
  Kernel* kernel;

  GstBuffer* input;
  GstBuffer* output;
  const Port& in;
  const Port& out;
  bool reads_output;  ///< As a kernel that can work in place may
};

Status run_on_host(const Job& job);

/// An element's stream on one GPU. It only queues work; whoever needs the bytes waits for them.
class DeviceRunner {
 public:
  explicit DeviceRunner(std::unique_ptr<gpu::Stream> stream) : stream_(std::move(stream)) {}

  gpu::Stream& stream() const { return *stream_; }

  /// Whether the buffer's memory is ours, on this GPU.
  bool can_reach(GstBuffer* buffer) const;

  /// The output can be reached. Any other input is first copied to pinned memory, so it is free at once.
  Status run(const Job& job);

 private:
  struct Place {
    MirroredBytes bytes;
    PlaneOffsets planes;
  };

  static Result<Place> find(GstBuffer* buffer, const Port& port);
  Result<Place> stage(GstBuffer* buffer, const Port& port);
  Result<Frame> begin_access(const Place& place, const Port& port, gpu::Access access);

  std::unique_ptr<gpu::Stream> stream_;
  /// Two, so that one is filled while the other crosses the bus.
  std::array<std::unique_ptr<gpu::Mirror>, 2> staging_;
  std::size_t staging_bytes_ = 0;
};

}  // namespace hipcv::gst
