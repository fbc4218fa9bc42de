// A host filter that makes each row from the rows round it.
#pragma once

#include "common/exec/padded_rows.hpp"
#include "common/exec/planes.hpp"

namespace hipcv::areas {

/// One row's work.
struct RowTask {
  const PaddedRows& in;  ///< Holds every row within reach of `y`, and the one before those
  int y;
  int rows_done;  ///< In this band
  std::uint8_t* out;
  int bytes;
  std::uint8_t* scratch;         ///< Aligned, and as the band's last row left it
  const std::uint8_t* upcoming;  ///< The row of the plane that is read next, to be fetched meanwhile
};

class SlidingFilter : public HostPlaneFilter {
 protected:
  /// `reach` is in this plane's pixels.
  SlidingFilter(const PlaneSpec& plane, Size reach, int cost, std::size_t scratch_bytes,
                const Executor& executor)
      : plane_(plane), reach_(reach), own_bytes_(round_up(scratch_bytes, kCacheLine)) {
    prepare_bands(plane.shape, cost,
                  own_bytes_ + PaddedRows::scratch_bytes(plane.shape, reach.width, rows_kept()), executor);
  }

  /// What lies before pixel 0 of a row of intermediates, in bytes of samples. As much may follow the row.
  static int margin_of(const PlaneSpec& plane, int reach) {
    return PaddedRows::margin_of(plane.shape, reach);
  }

  /// Room for such a row, and for reading some vectors past it.
  static std::size_t padded_bytes(const PlaneSpec& plane, int reach) {
    return round_up<int>(plane.shape.row_bytes(), kCacheLine) + 2 * margin_of(plane, reach) + 2 * kCacheLine;
  }

  const PlaneSpec& plane() const { return plane_; }
  Size reach() const { return reach_; }

 private:
  virtual void run_row(const RowTask& task) const noexcept = 0;

  int rows_kept() const { return 2 * reach_.height + 2; }

  void run_rows(const View& in, const View& out, Rows rows, std::uint8_t* scratch) const noexcept final {
    PaddedRows ring(plane_.bordered(in), reach_.width, rows_kept(), scratch + own_bytes_);
    for (int y = rows.begin - reach_.height; y < rows.begin + reach_.height; ++y) ring.load(y);
    for (int y = rows.begin; y < rows.end; ++y) {
      ring.load(y + reach_.height);
      run_row({ring, y, y - rows.begin, out.row(y), out.row_bytes(), scratch,
               in.row(std::min(y + reach_.height + 1, in.height - 1))});
    }
  }

  PlaneSpec plane_;
  Size reach_;
  std::size_t own_bytes_;
};

}  // namespace hipcv::areas
