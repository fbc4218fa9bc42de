#include "common/exec/bands.hpp"

namespace hipcv {
namespace {

/// Less than this is done before a sleeping worker has woken to help.
constexpr double kBytesWorthAThread = 1536.0 * 1024;

/// Several, so that a thread that starts late or is preempted holds up little.
constexpr int kBandsPerThread = 6;

}  // namespace

Bands::Bands(const BandNeeds& needs, int threads)
    : needs_(needs),
      most_threads_(threads),
      seats_(std::min(threads_wanted(1), available_cores())),
      scratch_stride_(round_up(needs.scratch_bytes, kCacheLine)),
      scratch_(scratch_stride_ * seats_) {}

int Bands::threads_wanted(double share) const {
  if (most_threads_ > 0) return most_threads_;
  const double worthwhile = share * static_cast<double>(needs_.work_bytes) / kBytesWorthAThread;
  return static_cast<int>(clamped<double>(worthwhile, 1, available_cores()));
}

Bands::Split Bands::split_of(int rows, double share) const {
  // Where other streams have the cores, waking workers and cutting small bands only costs.
  const int wanted =
      most_threads_ > 0 ? most_threads_ : std::min(threads_wanted(share), fair_share_of_cores());
  const int bands = wanted == 1 ? 1 : wanted * kBandsPerThread;
  return {round_up(std::max(divide_up(rows, bands), 1), needs_.row_multiple), std::min(wanted, seats_)};
}

}  // namespace hipcv
