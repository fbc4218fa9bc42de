// The HIP runtime, as much of it as we use, behind an interface that needs no GPU headers.
// Every call is thread-safe: it selects its device, and then restores the thread's current device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "common/result.hpp"

namespace hipcv::gpu {

class Device;

/// Owned memory. Freeing memory that a Device allocated waits for the work that is queued on that device.
using Memory = std::unique_ptr<std::uint8_t, std::function<void(std::uint8_t*)>>;

/// A point in a stream. One that was never recorded counts as reached.
class Event {
 public:
  virtual ~Event() = default;

  /// Blocks until the point is reached.
  virtual Status wait() = 0;
};

/// A queue of work that runs in order, some time after the calls return.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual Device& device() const = 0;

  /// The hipStream_t.
  virtual void* handle() const = 0;

  /// Allocates memory for this stream's work only. Freeing never blocks: the stream keeps it for reuse.
  virtual Result<Memory> allocate(std::size_t bytes) = 0;

  /// Pinned memory must stay as it is until the copy has run. Other host memory is read before this returns.
  virtual Status upload(void* to_device, const void* from_host, std::size_t bytes) = 0;
  virtual Status download(void* to_host, const void* from_device, std::size_t bytes) = 0;
  virtual Status copy(void* to_device, const void* from_device, std::size_t bytes) = 0;
  virtual Status clear(void* on_device, std::size_t bytes) = 0;

  /// Moves the event to the end of what is queued now.
  virtual Status record(Event& event) = 0;

  /// Makes later work on this stream wait for the event's last recorded point. The caller does not block.
  virtual Status follow(Event& event) = 0;

  /// Blocks until all that is queued has run.
  virtual Status finish() = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual int id() const = 0;
  virtual const std::string& name() const = 0;

  virtual Result<Memory> allocate(std::size_t bytes) = 0;

  /// Allocates page-locked host memory, which the device copies by DMA at the full speed of the bus.
  virtual Result<Memory> allocate_pinned(std::size_t bytes) = 0;

  virtual Result<std::unique_ptr<Stream>> make_stream() = 0;
  virtual Result<std::unique_ptr<Event>> make_event() = 0;

  /// A stream for transfers that belong to no element.
  virtual Stream& transfer_stream() = 0;
};

/// Returns the GPU with this number, or why it cannot be used. The object lasts as long as the process.
/// Nothing touches the GPU driver before the first call.
Result<Device*> open_device(int id);

}  // namespace hipcv::gpu
