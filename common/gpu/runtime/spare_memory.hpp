// Device memory that one stream uses again and again.
#pragma once

#include <map>
#include <mutex>

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// Animating a property plans a new kernel for each frame. Each takes over the memory of an earlier one,
/// which is safe because the stream runs their work in order.
class SpareMemory : public std::enable_shared_from_this<SpareMemory> {
 public:
  /// If no spare block fits, all are freed first, so they never pile up.
  Result<Memory> allocate(Device& device, std::size_t bytes);

 private:
  using Blocks = std::multimap<std::size_t, Memory>;

  std::mutex mutex_;
  Blocks spare_;
};

}  // namespace hipcv::gpu
