// A kernel's read-only data on the device.
// Only kernels on the stream that fills a table may read it, since stream order separates refills from reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/gpu/device.hpp"
#include "common/numbers.hpp"

namespace hipcv::gpu {

template <class T>
class Table {
 public:
  /// Uploads `values`. The first `unchanged` of them are the same as last time, and are not sent again.
  Status assign(Stream& stream, std::span<const T> values, std::size_t unchanged = 0) {
    const std::span<const T> changed = values.subspan(values.size() > capacity_ ? 0 : unchanged);
    HIPCV_TRY(reserve(stream, values.size()));
    if (changed.empty()) return {};
    return stream.upload(data() + (changed.data() - values.data()), changed.data(), changed.size_bytes());
  }

  /// Makes room for `count` values. Growing loses the contents and may block, so capacity at least doubles.
  Status reserve(Stream& stream, std::size_t count) {
    if (count <= capacity_) return {};
    const std::size_t capacity = std::max(count, 2 * capacity_);
    auto memory = stream.allocate(capacity * sizeof(T));
    HIPCV_TRY(memory);
    memory_ = std::move(*memory);
    capacity_ = capacity;
    return {};
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }

 private:
  Memory memory_;
  std::size_t capacity_ = 0;
};

/// Packs many small tables into one upload.
class TableSet {
 public:
  /// Calls `describe()`, which must add() the tables and keep their addresses, and then uploads them. If the
  /// device memory had to move, `describe()` is called a second time.
  template <class Describe>
  Status fill(Stream& stream, const Describe& describe) {
    for (int round = 0; round < 2; ++round) {
      const std::byte* place = table_.data();
      bytes_.clear();
      describe();
      HIPCV_TRY(table_.reserve(stream, bytes_.size()));
      if (table_.data() == place) break;
    }
    return table_.assign(stream, bytes_);
  }

  template <class T>
  const T* add(const std::vector<T>& values) {
    const std::size_t offset = round_up(bytes_.size(), alignof(std::max_align_t));
    const std::span added = std::as_bytes(std::span(values));
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return table_.data() != nullptr ? reinterpret_cast<const T*>(table_.data() + offset) : nullptr;
  }

 private:
  Table<std::byte> table_;
  std::vector<std::byte> bytes_;
};

}  // namespace hipcv::gpu
