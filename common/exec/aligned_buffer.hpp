// Host memory for a kernel's own tables and scratch rows.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace hipcv {

inline constexpr std::size_t kCacheLine = 64;

template <class T>
struct CacheLineAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}
  bool operator==(const CacheLineAllocator&) const = default;

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, std::align_val_t{kCacheLine}); }
};

/// A vector whose data is aligned to a cache line, and so for the widest SIMD load.
template <class T>
using AlignedBuffer = std::vector<T, CacheLineAllocator<T>>;

}  // namespace hipcv
