// The HIP runtime, as much of it as we use, behind an interface that needs no GPU headers.
// Any thread may call any of it: each call selects its device, and puts the thread's own choice back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "common/result.hpp"

namespace hipcv::gpu {

class Device;

/// Freeing waits for the work that is queued on the device.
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

  /// For this stream's work alone. Freeing it waits for nothing, since it is kept for the stream's next use.
  virtual Result<Memory> allocate(std::size_t bytes) = 0;

  /// Pinned memory must stay as it is until the copy has run. Other host memory is read before this returns.
  virtual Status upload(void* to_device, const void* from_host, std::size_t bytes) = 0;
  virtual Status download(void* to_host, const void* from_device, std::size_t bytes) = 0;
  virtual Status copy(void* to_device, const void* from_device, std::size_t bytes) = 0;
  virtual Status clear(void* on_device, std::size_t bytes) = 0;

  /// Moves the event to the end of what is queued now.
  virtual Status record(Event& event) = 0;

  /// Later work waits for the point where the event is now. The calling thread does not.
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

  /// Host memory that the device copies at the full speed of the bus, with no help from the processor.
  virtual Result<Memory> allocate_pinned(std::size_t bytes) = 0;

  virtual Result<std::unique_ptr<Stream>> make_stream() = 0;
  virtual Result<std::unique_ptr<Event>> make_event() = 0;

  /// A stream for transfers that belong to no element.
  virtual Stream& transfer_stream() = 0;
};

/// The GPU with this number, which lasts as long as the process; or why it cannot be used.
/// Nothing touches the GPU driver before the first call.
Result<Device*> open_device(int id);

}  // namespace hipcv::gpu
