// A kernel's own memory, on the host or on a device.
#pragma once

#include <span>

#include "common/exec/kernel.hpp"
#include "common/gpu/device.hpp"

namespace hipcv {

/// Allocates uninitialized memory on the executor's side (host or device), aligned to a cache line. Device
/// memory may be used only by the executor's stream.
Result<gpu::Memory> allocate(std::size_t bytes, const Executor& executor);

/// Like allocate(), but fills the memory with a copy of `bytes`.
Result<gpu::Memory> allocate_copy(std::span<const std::byte> bytes, const Executor& executor);

/// Zeroes bytes in the executor's memory.
Status clear(std::uint8_t* data, std::size_t bytes, const Executor& executor);

/// Memory for a frame that a kernel keeps for itself. It grows as needed.
class FrameBuffer {
 public:
  /// Returns a frame shaped like `shape`, in the executor's memory. It is valid until the next call.
  Result<Frame> frame_like(Frame shape, const Executor& executor);

 private:
  gpu::Memory memory_;
  std::size_t bytes_ = 0;
};

}  // namespace hipcv
