// The base class of stages that compute each row of a plane from the rows around it.
#pragma once

#include "common/exec/planes.hpp"
#include "kernels/filter/shared/padded_rows.hpp"

namespace hipcv {

/// The arguments for computing one output row.
struct RowTask {
  const PaddedRows& in;  ///< Holds every row within reach of `y`, and the one before those
  int y;
  int rows_done;  ///< The number of rows just above `y` that were computed with this scratch
  std::uint8_t* out;
  int bytes;
  std::uint8_t* scratch;         ///< Aligned to a cache line, and unchanged since the previous row
  const std::uint8_t* upcoming;  ///< The next input row, for prefetching
};

class SlidingStage : public Stage {
 public:
  /// A running sum also reads the row that has just left the window.
  Rows input_rows(Rows rows, int input_height) const final {
    return Rows{rows.begin - reach_.height - 1, rows.end + reach_.height}.through_border(input_height,
                                                                                         plane_.border);
  }

  void fill(const Band& band) const noexcept final {
    const View in = band.in[0];
    const View out = band.out[0];
    const auto [begin, end] = band.rows;
    PaddedRows ring(plane_.bordered(in), reach_.width, rows_kept(), band.scratch + own_bytes_);
    for (int y = begin - reach_.height; band.rows_done == 0 && y < begin + reach_.height; ++y) ring.load(y);
    for (int y = begin; y < end; ++y) {
      ring.load(y + reach_.height);
      fill_row({ring, y, band.rows_done + y - begin, out.row(y), out.row_bytes(), band.scratch,
                in.row(std::min(y + reach_.height + 1, in.height - 1))});
    }
  }

 protected:
  /// `reach` is in this plane's pixels.
  SlidingStage(const PlaneSpec& plane, Size reach, double cost, std::size_t scratch_bytes)
      : Stage({cost}), plane_(plane), reach_(reach), own_bytes_(round_up(scratch_bytes, kCacheLine)) {
    set_scratch_bytes(own_bytes_ + PaddedRows::scratch_bytes(plane.shape, reach.width, rows_kept()));
  }

  /// Returns the padding on each side of an intermediate row, in bytes of input samples.
  static int margin_of(const PlaneSpec& plane, int reach) {
    return PaddedRows::margin_of(plane.shape, reach);
  }

  /// Returns the size of a padded row, with slack for reading some vectors past its end.
  static std::size_t padded_bytes(const PlaneSpec& plane, int reach) {
    return round_up<int>(plane.shape.row_bytes(), kCacheLine) + 2 * margin_of(plane, reach) + 2 * kCacheLine;
  }

  const PlaneSpec& plane() const { return plane_; }
  Size reach() const { return reach_; }

 private:
  virtual void fill_row(const RowTask& task) const noexcept = 0;

  int rows_kept() const { return 2 * reach_.height + 2; }

  PlaneSpec plane_;
  Size reach_;
  std::size_t own_bytes_;
};

}  // namespace hipcv
