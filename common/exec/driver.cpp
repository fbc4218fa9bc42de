#include "common/exec/driver.hpp"

namespace hipcv {
namespace {

/// A copy of less than this is done before a sleeping worker has woken to help.
constexpr double kBytesWorthAThread = 768.0 * 1024;

/// Each thread gets several bands, so that one that starts late or is preempted holds up little.
constexpr int kBandsPerThread = 6;

}  // namespace

void Driver::run(const Stage& stage, const Frame& in, const Frame& out, Rows rows) const {
  const Stage::Traits& traits = stage.traits();
  const Frame& frame = out[0].height != 0 ? out : in;
  const double bytes = traits.cost * static_cast<double>(dense_bytes(frame)) * rows.size() / frame[0].height;
  for_each_band({rows, bytes, traits.scratch_bytes, traits.row_multiple},
                [&](Rows band, std::uint8_t* scratch) { fill(stage, {in, out, band, scratch}); });
}

Driver::Split Driver::prepare(const Job& job) const {
  const int cores = available_cores();
  const bool is_automatic = executor_.threads <= 0;
  int threads = is_automatic ? static_cast<int>(clamped<double>(job.bytes / kBytesWorthAThread, 1, cores))
                             : executor_.threads;
  const std::size_t stride = round_up(job.scratch_bytes, kCacheLine);
  scratch_.resize(std::max(scratch_.size(), stride * std::min(threads, cores)));

  // While other streams have the cores, it only costs time to wake workers and to cut small bands.
  if (is_automatic) threads = std::min(threads, fair_share_of_cores());
  const int bands = threads == 1 ? 1 : threads * kBandsPerThread;
  const int band_rows = std::max({divide_up(job.rows.size(), bands), job.fewest_rows, 1});
  return {round_up(band_rows, job.row_multiple), std::min(threads, cores), stride};
}

}  // namespace hipcv
