#include "common/gpu/runtime/upload_ring.hpp"

#include <algorithm>
#include <cstring>

#include "common/numbers.hpp"

namespace hipcv::gpu {

Status UploadRing::allocate(Device& device) {
  for (std::unique_ptr<Event>& event : sent_) {
    Result<std::unique_ptr<Event>> made = device.make_event();
    HIPCV_TRY(made);
    event = std::move(*made);
  }
  Result<Memory> pinned = device.allocate_pinned(kBytes);
  HIPCV_TRY(pinned);
  memory_ = std::move(*pinned);
  return {};
}

Status UploadRing::enter_next_segment(Stream& stream) {
  const std::size_t next = (segment_ + 1) % kSegments;
  HIPCV_TRY(stream.record(*sent_[segment_]));
  HIPCV_TRY(sent_[next]->wait());
  segment_ = next;
  used_ = 0;
  return {};
}

Status UploadRing::upload(Stream& stream, void* to, const void* from, std::size_t bytes) {
  constexpr std::size_t kAlignment = 256;
  const std::scoped_lock lock(mutex_);
  if (!memory_) HIPCV_TRY(allocate(stream.device()));
  for (std::size_t done = 0; done < bytes;) {
    if (used_ == kSegmentBytes) HIPCV_TRY(enter_next_segment(stream));
    const std::size_t count = std::min(bytes - done, kSegmentBytes - used_);
    std::uint8_t* pinned = memory_.get() + segment_ * kSegmentBytes + used_;
    std::memcpy(pinned, static_cast<const std::uint8_t*>(from) + done, count);
    used_ += round_up(count, kAlignment);
    HIPCV_TRY(stream.upload(static_cast<std::uint8_t*>(to) + done, pinned, count));
    done += count;
  }
  return {};
}

}  // namespace hipcv::gpu
