// The row-band driver: host code fills rows, and this deals them out to threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "common/exec/aligned_buffer.hpp"
#include "common/exec/thread_pool.hpp"
#include "common/numbers.hpp"

namespace hipcv {

/// Rows [begin, end).
struct Rows {
  int begin = 0;
  int end = 0;

  /// The rows of a plane that has one for every 2^`shift` of these.
  constexpr Rows in_plane(int shift) const { return {subsampled(begin, shift), subsampled(end, shift)}; }
};

/// What host code asks of the driver.
struct BandNeeds {
  int rows = 0;                   ///< The output's height
  int row_multiple = 2;           ///< Where a band may start. Even keeps 4:2:0 chroma in one band.
  std::size_t work_bytes = 0;     ///< A copy of this many bytes, in and out, would take about as long
  std::size_t scratch_bytes = 0;  ///< For each thread
};

class Bands {
 public:
  Bands() = default;

  /// `threads` is the most to use, or 0 for as many as the work is worth.
  Bands(const BandNeeds& needs, int threads);

  /// Calls `body(Rows, scratch)` for bands that cover `rows`, which may be fewer than were planned.
  /// Scratch is the calling thread's own, aligned to a cache line; zero at first, then as last left.
  /// `share` is the part of the planned work that there is to do.
  template <class Body>
  void run(int rows, double share, const Body& body) {
    const Split split = split_of(rows, share);
    run_pieces(divide_up(rows, split.band_rows), split.threads, [&](int piece, int seat) {
      const int begin = piece * split.band_rows;
      body(Rows{begin, std::min(begin + split.band_rows, rows)}, scratch(seat));
    });
  }

  /// For gathering what the bands have left in their scratch.
  int seats() const { return seats_; }
  std::uint8_t* scratch(int seat) { return scratch_.data() + seat * scratch_stride_; }

 private:
  struct Split {
    int band_rows;
    int threads;
  };

  int threads_wanted(double share) const;
  Split split_of(int rows, double share) const;

  BandNeeds needs_;
  int most_threads_ = 0;
  int seats_ = 1;
  std::size_t scratch_stride_ = 0;
  AlignedBuffer<std::uint8_t> scratch_;
};

}  // namespace hipcv
