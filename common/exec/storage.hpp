// A kernel's own memory, on the host or on a device.
#pragma once

#include <span>

#include "common/exec/kernel.hpp"
#include "common/gpu/device.hpp"

namespace hipcv {

/// Where the executor works, aligned to a cache line. What it holds at first is not defined. On a device,
/// only the executor's stream may use it.
Result<gpu::Memory> allocate(std::size_t bytes, const Executor& executor);

/// The same, holding these bytes.
Result<gpu::Memory> allocate_copy(std::span<const std::byte> bytes, const Executor& executor);

/// Sets bytes that lie where the executor works to zero.
Status clear(std::uint8_t* data, std::size_t bytes, const Executor& executor);

/// Memory for a frame that a kernel keeps for itself. It grows as needed.
class FrameBuffer {
 public:
  /// Returns a frame with the planes of `shape`, where the executor works. It lasts until the next call.
  Result<Frame> frame_like(Frame shape, const Executor& executor);

 private:
  gpu::Memory memory_;
  std::size_t bytes_ = 0;
};

}  // namespace hipcv
