// A cache of freed device memory, which one stream reuses.
#pragma once

#include <map>
#include <mutex>

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// Animating a property plans a new kernel for each frame. Each takes over the memory of an earlier one,
/// which is safe because the stream runs their work in order.
class SpareMemory : public std::enable_shared_from_this<SpareMemory> {
 public:
  /// Reuses a spare block if one fits. Otherwise frees them all, so that none pile up, and allocates.
  Result<Memory> allocate(Device& device, std::size_t bytes);

 private:
  using Blocks = std::multimap<std::size_t, Memory>;

  std::mutex mutex_;
  Blocks spare_;
};

}  // namespace hipcv::gpu
