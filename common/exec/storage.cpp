#include "common/exec/storage.hpp"

#include <cstring>
#include <utility>

#include "common/exec/aligned_buffer.hpp"

namespace hipcv {

Result<gpu::Memory> allocate(std::size_t bytes, const Executor& executor) {
  if (executor.stream != nullptr) return executor.stream->allocate(bytes);
  using Allocator = CacheLineAllocator<std::uint8_t>;
  return gpu::Memory(Allocator().allocate(bytes),
                     [=](std::uint8_t* data) { Allocator().deallocate(data, bytes); });
}

Result<gpu::Memory> allocate_copy(std::span<const std::byte> bytes, const Executor& executor) {
  Result<gpu::Memory> memory = allocate(bytes.size(), executor);
  HIPCV_TRY(memory);
  if (executor.stream != nullptr) {
    HIPCV_TRY(executor.stream->upload(memory->get(), bytes.data(), bytes.size()));
  } else {
    std::memcpy(memory->get(), bytes.data(), bytes.size());
  }
  return memory;
}

Status clear(std::uint8_t* data, std::size_t bytes, const Executor& executor) {
  if (bytes == 0) return {};
  if (executor.stream != nullptr) return executor.stream->clear(data, bytes);
  std::memset(data, 0, bytes);
  return {};
}

Result<Frame> FrameBuffer::frame_like(Frame shape, const Executor& executor) {
  std::size_t bytes = 0;
  for (View& plane : shape) {
    plane.row_stride = round_up<int>(plane.row_bytes(), kCacheLine);
    bytes += plane.row_stride * plane.height;
  }
  if (bytes > bytes_) {
    Result<gpu::Memory> memory = allocate(bytes, executor);
    HIPCV_TRY(memory);
    memory_ = std::move(*memory);
    bytes_ = bytes;
  }
  std::uint8_t* next = memory_.get();
  for (View& plane : shape) {
    if (plane.height != 0) plane.data = std::exchange(next, next + plane.row_stride * plane.height);
  }
  return shape;
}

}  // namespace hipcv
