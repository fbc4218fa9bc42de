// The rows round one row of a plane, each with its border in place, so that a filter's loops need no tests.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/exec/aligned_buffer.hpp"
#include "common/image/border.hpp"

namespace hipcv {

/// A ring of rows in scratch, with `reach` pixels on each side. Only the two ends of a row are copied: its
/// middle is read where it lies. So a loop over a row runs in three parts, each with its own addresses.
class PaddedRows {
 public:
  /// Bytes `begin` to `end` of each row. From any multiple of 64 in it, a filter may read 64 bytes and the
  /// reach round them. What lies past the reach of the row's last byte means nothing.
  struct Part {
    const PaddedRows& rows;
    int begin;
    int end;
    bool is_middle;

    /// Byte 0 of a row that has been brought in.
    const std::uint8_t* operator[](int y) const { return is_middle ? rows.middle_of(y) : rows.copy_of(y); }
  };

  /// For planes up to the size of `shape`.
  static std::size_t scratch_bytes(const View& shape, int reach, int rows_kept);

  /// The reach in bytes, rounded up to a multiple of 64.
  static int margin_of(const View& shape, int reach) {
    return round_up<int>(reach * shape.pixel_bytes(), kCacheLine);
  }

  PaddedRows(const BorderedPlane& plane, int reach, int rows_kept, std::uint8_t* scratch);

  /// Brings in a row, which may lie outside the plane, in place of the one `rows_kept` before it.
  void load(int y);

  /// They cover the row; or also its margins, in which case there is no reach to read.
  std::array<Part, 3> parts(bool with_margins = false) const {
    const int extra = with_margins ? margin_ : 0;
    return {{{*this, -extra, middle_begin_, false},
             {*this, middle_begin_, middle_end_, true},
             {*this, middle_end_, plane_.view.row_bytes() + extra, false}}};
  }

 private:
  std::uint8_t* copy_of(int y) const {
    return first_ + static_cast<unsigned>(y + rows_kept_ * kMaxFrameSide) % rows_kept_ * stride_;
  }

  const std::uint8_t* middle_of(int y) const {
    const int source = border_index(y, plane_.view.height, plane_.border);
    return source == kUseBorderColor ? copy_of(y) : plane_.view.row(source);
  }

  BorderedPlane plane_;
  int reach_;
  int rows_kept_;
  int margin_;
  int middle_begin_;
  int middle_end_;
  std::ptrdiff_t stride_;
  std::uint8_t* first_;
};

}  // namespace hipcv
