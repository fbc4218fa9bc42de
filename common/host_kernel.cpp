#include "common/host_kernel.hpp"

#include <algorithm>

#include "common/thread_pool.hpp"

namespace hipcv {
namespace {

/// Less than this is done before a sleeping worker has woken to help.
constexpr std::size_t kBytesWorthAThread = std::size_t{1536} * 1024;

/// Several, so that a thread that starts late or is preempted holds up little.
constexpr int kBandsPerThread = 6;

}  // namespace

void HostKernel::prepare_bands(const BandNeeds& needs, const Executor& executor) {
  const int worthwhile = std::max(static_cast<int>(needs.work_bytes / kBytesWorthAThread), 1);
  const int wanted = executor.threads > 0 ? executor.threads : std::min(worthwhile, available_cores());
  const int bands = wanted == 1 ? 1 : wanted * kBandsPerThread;
  rows_ = needs.rows;
  band_rows_ = round_up(divide_up(rows_, bands), needs.row_multiple);
  threads_ = std::min(wanted, available_cores());
  scratch_stride_ = round_up(needs.scratch_bytes, kCacheLine);
  scratch_.resize(scratch_stride_ * threads_);
}

Status HostKernel::run(const Frame& in, const Frame& out) {
  struct Bands final : ParallelWork {
    HostKernel& kernel;
    const Frame& in;
    const Frame& out;

    Bands(HostKernel& kernel, const Frame& in, const Frame& out) : kernel(kernel), in(in), out(out) {}

    void run_piece(int piece, int seat) noexcept override {
      const int begin = piece * kernel.band_rows_;
      const Rows rows{begin, std::min(begin + kernel.band_rows_, kernel.rows_)};
      kernel.run_band({in, out, rows, kernel.scratch_.data() + seat * kernel.scratch_stride_});
    }
  } bands(*this, in, out);
  run_in_parallel(bands, divide_up(rows_, band_rows_), threads_);
  return {};
}

}  // namespace hipcv
