// A kernel's read-only data on the device.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "common/gpu/device.hpp"

namespace hipcv::gpu {

/// Only kernels on the stream that fills it may read it: that is what orders refills and reads.
template <class T>
class Table {
 public:
  /// Allocates only when the table grows.
  Status assign(Stream& stream, std::span<const T> values) {
    if (values.empty()) return {};
    if (values.size() > capacity_) {
      auto memory = stream.device().allocate(values.size_bytes());
      HIPCV_TRY(memory);
      memory_ = std::move(*memory);
      capacity_ = values.size();
    }
    return stream.upload(memory_.get(), values.data(), values.size_bytes());
  }

  const T* data() const { return reinterpret_cast<const T*>(memory_.get()); }

 private:
  Memory memory_;
  std::size_t capacity_ = 0;
};

}  // namespace hipcv::gpu
