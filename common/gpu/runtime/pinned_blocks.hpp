// Tracks the host memory that we have pinned. HIP's own query has changed with each major version.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

namespace hipcv::gpu {

class PinnedBlocks {
 public:
  void add(const void* start, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    sizes_[number_of(start)] = bytes;
  }

  void remove(const void* start) {
    const std::scoped_lock lock(mutex_);
    sizes_.erase(number_of(start));
  }

  bool contains(const void* address) const {
    const std::scoped_lock lock(mutex_);
    auto block = sizes_.upper_bound(number_of(address));
    if (block == sizes_.begin()) return false;
    --block;
    return number_of(address) - block->first < block->second;
  }

 private:
  static std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

  mutable std::mutex mutex_;
  std::map<std::uintptr_t, std::size_t> sizes_;
};

/// The process's list. It is never destroyed, since frames may outlive static objects.
inline PinnedBlocks& pinned_blocks() {
  static auto* const blocks = new PinnedBlocks;
  return *blocks;
}

}  // namespace hipcv::gpu
