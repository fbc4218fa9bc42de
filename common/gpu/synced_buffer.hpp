// Bytes that live on a device, in pinned host memory, or both, and cross the bus only when they must.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

enum class Access : std::uint8_t {
  read,
  modify,
  replace,  ///< Every byte that matters will be written, so the old ones need not be fetched
};

/// Work that fills a SyncedBuffer on its device, and that is put off until somebody needs the bytes.
class PendingWrite {
 public:
  virtual ~PendingWrite() = default;

  /// Queues the work, with Access::replace, unless that has been done. Any thread may call this.
  virtual Status compute() = 0;
};

/// The host and device copies are each allocated on first use. Any thread may call any method, but a writer
/// must be the only user. One event marks the end of all queued work on the bytes, and each use awaits it.
class SyncedBuffer {
 public:
  SyncedBuffer(Device& device, std::size_t bytes) : device_(device), bytes_(bytes) {}

  Device& device() const { return device_; }

  /// Whether the device has the current bytes, or will compute them.
  bool is_on_device() const;

  /// For as long as `write` exists, it is done before any access that needs the bytes.
  void defer(std::weak_ptr<PendingWrite> write);
  std::shared_ptr<PendingWrite> pending_write() const;

  /// Blocks until the host copy can be used as asked. end_host_access() must follow.
  Result<std::uint8_t*> begin_host_access(Access access);
  void end_host_access(Access access);

  /// Returns the device copy, for work queued on `stream` until end_device_access(). Does not block.
  Result<std::uint8_t*> begin_device_access(Stream& stream, Access access);
  Status end_device_access(Stream& stream);

  /// Says that nobody needs the contents any more, which saves the next writer a transfer.
  void discard();

 private:
  enum class Current : std::uint8_t { neither, host, device, both };

  Status wait_for_device();
  Status do_pending_write(Access access);

  Device& device_;
  std::size_t bytes_;
  mutable std::mutex mutex_;
  Memory on_host_;
  Memory on_device_;
  std::unique_ptr<Event> last_use_;
  bool may_be_in_use_ = false;  ///< If false, a host access skips the wait, which could fail
  Current current_ = Current::neither;
  int host_writers_ = 0;
  std::weak_ptr<PendingWrite> pending_write_;
};

}  // namespace hipcv::gpu
