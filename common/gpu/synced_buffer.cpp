#include "common/gpu/synced_buffer.hpp"

#include <utility>

namespace hipcv::gpu {
namespace {

template <class Pointer, class Make>
Status make_once(Pointer& pointer, const Make& make) {
  if (pointer) return {};
  auto made = make();
  HIPCV_TRY(made);
  pointer = std::move(*made);
  return {};
}

}  // namespace

bool SyncedBuffer::is_on_device() const {
  const std::scoped_lock lock(mutex_);
  return current_ == Current::device || current_ == Current::both || !pending_write_.expired();
}

void SyncedBuffer::defer(std::weak_ptr<PendingWrite> write) {
  const std::scoped_lock lock(mutex_);
  pending_write_ = std::move(write);
}

std::shared_ptr<PendingWrite> SyncedBuffer::pending_write() const {
  const std::scoped_lock lock(mutex_);
  return pending_write_.lock();
}

/// The write makes an access of its own, so this is called before the lock is taken.
Status SyncedBuffer::do_pending_write(Access access) {
  const std::shared_ptr<PendingWrite> write = access != Access::replace ? pending_write() : nullptr;
  if (!write) return {};
  HIPCV_TRY(write->compute());
  defer({});
  return {};
}

Status SyncedBuffer::wait_for_device() {
  if (may_be_in_use_) HIPCV_TRY(last_use_->wait());
  may_be_in_use_ = false;
  return {};
}

Result<std::uint8_t*> SyncedBuffer::begin_host_access(Access access) {
  HIPCV_TRY(do_pending_write(access));
  const std::scoped_lock lock(mutex_);
  HIPCV_TRY(make_once(on_host_, [&] { return device_.allocate_pinned(bytes_); }));

  const bool fetch = current_ == Current::device && access != Access::replace;
  // A writer waits because an upload may still be reading the host copy. A download waits here, not in the
  // shared transfer stream, where it would hold up every other pipeline's transfers.
  if (fetch || access != Access::read) HIPCV_TRY(wait_for_device());
  if (fetch) {
    may_be_in_use_ = true;
    Stream& stream = device_.transfer_stream();
    HIPCV_TRY(stream.download(on_host_.get(), on_device_.get(), bytes_));
    HIPCV_TRY(stream.record(*last_use_));
    HIPCV_TRY(wait_for_device());
    current_ = Current::both;
  }
  if (access != Access::read) {
    current_ = Current::host;
    ++host_writers_;
  }
  return on_host_.get();
}

void SyncedBuffer::end_host_access(Access access) {
  const std::scoped_lock lock(mutex_);
  if (access != Access::read) --host_writers_;
}

Result<std::uint8_t*> SyncedBuffer::begin_device_access(Stream& stream, Access access) {
  HIPCV_TRY(do_pending_write(access));
  const std::scoped_lock lock(mutex_);
  HIPCV_TRY(make_once(last_use_, [&] { return device_.make_event(); }));
  HIPCV_TRY(make_once(on_device_, [&] { return device_.allocate(bytes_); }));
  HIPCV_TRY(stream.follow(*last_use_));
  may_be_in_use_ = true;

  if (current_ == Current::host && access != Access::replace) {
    HIPCV_TRY(stream.upload(on_device_.get(), on_host_.get(), bytes_));
    HIPCV_TRY(stream.record(*last_use_));
    // Decoders push frames that they still have mapped for writing. Such an upload serves this use only.
    if (host_writers_ == 0) current_ = Current::both;
  }
  if (access != Access::read) current_ = Current::device;
  return on_device_.get();
}

Status SyncedBuffer::end_device_access(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  may_be_in_use_ = true;
  // Another reader may have recorded the event since this access began. The new record must cover its work.
  HIPCV_TRY(stream.follow(*last_use_));
  return stream.record(*last_use_);
}

void SyncedBuffer::discard() {
  const std::scoped_lock lock(mutex_);
  current_ = Current::neither;
}

}  // namespace hipcv::gpu
