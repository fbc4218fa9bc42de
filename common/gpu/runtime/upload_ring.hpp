// Pinned memory through which a stream uploads its kernels' tables.
#pragma once

#include <array>
#include <mutex>

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// On ROCm 5.7 to 6.1 at least, an upload from pageable memory blocks until the stream has run all earlier
/// work. An upload through this ring blocks only while most of the ring is still waiting to be sent.
class UploadRing {
 public:
  static constexpr std::size_t kBytes = 1 << 20;

  /// Queues an upload. `from` has been read when this returns. Every call must pass the same stream.
  Status upload(Stream& stream, void* to, const void* from, std::size_t bytes);

 private:
  static constexpr std::size_t kSegments = 4;
  static constexpr std::size_t kSegmentBytes = kBytes / kSegments;

  Status allocate(Device& device);
  Status enter_next_segment(Stream& stream);

  std::mutex mutex_;
  Memory memory_;
  std::array<std::unique_ptr<Event>, kSegments> sent_;  ///< Each marks the last upload from its segment
  std::size_t segment_ = 0;
  std::size_t used_ = 0;  ///< The bytes of the current segment that are taken
};

}  // namespace hipcv::gpu
