// The driver cuts host work into bands of rows, deals them out to threads, and owns the threads' scratch.
#pragma once

#include "common/exec/aligned_buffer.hpp"
#include "common/exec/kernel.hpp"
#include "common/exec/stage.hpp"
#include "common/threads/thread_pool.hpp"

namespace hipcv {

class Driver {
 public:
  struct Job {
    Rows rows;
    double bytes = 0;  ///< A copy of this many bytes would take about as long.
    std::size_t scratch_bytes = 0;
    int row_multiple = 1;
    int fewest_rows = 1;  ///< Only the last band may be shorter.
  };

  explicit Driver(const Executor& executor) : executor_(executor) {}

  const Executor& executor() const { return executor_; }

  /// Returns whether a large job would now be shared between threads.
  bool may_use_threads() const {
    return (executor_.threads > 0 ? executor_.threads : fair_share_of_cores()) > 1;
  }

  /// Fills `rows` of `out`. A stage that only reads, such as a histogram's, is given an empty `out`.
  void run(const Stage& stage, const Frame& in, const Frame& out, Rows rows) const;
  void run(const Stage& stage, const Frame& in, const Frame& out) const {
    run(stage, in, out, {0, out[0].height});
  }

  /// Calls `body(rows, scratch)` for bands that cover the job, on as many threads as it is worth.
  template <class Body>
  void for_each_band(const Job& job, const Body& body) const {
    const Split split = prepare(job);
    run_pieces(divide_up(job.rows.size(), split.band_rows), split.threads, [&](int piece, int thread) {
      const int begin = job.rows.begin + piece * split.band_rows;
      body(Rows{begin, std::min(begin + split.band_rows, job.rows.end)},
           scratch_.data() + thread * split.scratch_stride);
    });
  }

  /// Fills one band on the calling thread.
  void fill(const Stage& stage, const Band& band) const noexcept {
    executor_.checked_fill != nullptr ? executor_.checked_fill(stage, band) : stage.fill(band);
  }

 private:
  struct Split {
    int band_rows;
    int threads;
    std::size_t scratch_stride;
  };

  Split prepare(const Job& job) const;

  Executor executor_;
  mutable AlignedBuffer<std::uint8_t> scratch_;
};

}  // namespace hipcv
