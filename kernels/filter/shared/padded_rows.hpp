// The rows around one row of a plane, padded with their borders, so that a filter needs no bounds checks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/exec/aligned_buffer.hpp"
#include "common/image/border.hpp"

namespace hipcv {

/// A ring buffer of rows in scratch, padded by `reach` pixels on each side. Only the two ends of a row are
/// copied, and its middle is read in place. So a loop over a row has three parts, each with its own pointers.
class PaddedRows {
 public:
  /// Bytes [begin, end) of each row. At any multiple of 64 in this range, a filter may read 64 bytes plus
  /// `reach` pixels on each side. Bytes more than `reach` pixels past the row's end have unspecified values.
  struct Part {
    const PaddedRows& rows;
    int begin;
    int end;
    bool is_middle;

    /// Returns the address of byte 0 of row y, which load() must have loaded.
    const std::uint8_t* operator[](int y) const { return is_middle ? rows.middle_of(y) : rows.copy_of(y); }
  };

  /// Returns the scratch size needed for planes up to the size of `shape`.
  static std::size_t scratch_bytes(const View& shape, int reach, int rows_kept);

  /// The reach in bytes, rounded up to a multiple of 64.
  static int margin_of(const View& shape, int reach) {
    return round_up<int>(reach * shape.pixel_bytes(), kCacheLine);
  }

  PaddedRows(const BorderedPlane& plane, int reach, int rows_kept, std::uint8_t* scratch);

  /// Loads row y, which may lie outside the plane. It replaces row `y - rows_kept`.
  void load(int y);

  /// Returns three parts that cover the row. If they include the margins, a filter must not read around them.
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
