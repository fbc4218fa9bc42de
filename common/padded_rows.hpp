// The rows round one row of a plane, each with its border in place, so that a filter's loops need no tests.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/aligned_buffer.hpp"
#include "common/border.hpp"

namespace hipcv {

/// A ring of rows in scratch. Pixel 0 of each is on a cache line. It has `reach` pixels on each side, and
/// past those kSlack more bytes may be read, whose values mean nothing.
class PaddedRows {
 public:
  static constexpr int kSlack = 4 * kCacheLine;

  /// For planes up to the size of `shape`.
  static std::size_t scratch_bytes(const View& shape, int reach, int rows_kept);

  PaddedRows(const BorderedPlane& plane, int reach, int rows_kept, std::uint8_t* scratch);

  /// Brings in a row, which may lie outside the plane, in place of the one `rows_kept` before it.
  std::uint8_t* load(int y);

  /// A row that has been brought in.
  std::uint8_t* operator[](int y) const {
    return first_ + (y + rows_kept_ * kMaxFrameSide) % rows_kept_ * stride_;
  }

 private:
  BorderedPlane plane_;
  int reach_;
  int rows_kept_;
  std::ptrdiff_t stride_;
  std::uint8_t* first_;
};

}  // namespace hipcv
