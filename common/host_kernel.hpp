// The row-band driver: a host kernel fills rows, and this deals them out to threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/aligned_buffer.hpp"
#include "common/kernel.hpp"

namespace hipcv {

/// Rows [begin, end) of a frame, counted in its full-size plane.
struct Rows {
  int begin = 0;
  int end = 0;

  /// The rows of a plane that has one for every 2^`shift` of these.
  constexpr Rows in_plane(int shift) const { return {subsampled(begin, shift), subsampled(end, shift)}; }
};

/// One call of a host kernel.
struct Band {
  const Frame& in;
  const Frame& out;
  Rows rows;              ///< Of the output
  std::uint8_t* scratch;  ///< This thread's own, aligned to a cache line; zero at first, then as last left
};

/// What a host kernel asks of the driver.
struct BandNeeds {
  int rows = 0;                   ///< The output's height
  int row_multiple = 2;           ///< Where a band may start. Even keeps 4:2:0 chroma in one band.
  std::size_t work_bytes = 0;     ///< About how many bytes a frame reads and writes
  std::size_t scratch_bytes = 0;  ///< For each thread
};

class HostKernel : public Kernel {
 public:
  Status run(const Frame& in, const Frame& out) final;

 protected:
  /// Call it once, while planning.
  void prepare_bands(const BandNeeds& needs, const Executor& executor);

 private:
  /// Writes the band's rows and no other byte of the output. The result never depends on where bands start.
  virtual void run_band(const Band& band) const noexcept = 0;

  int rows_ = 0;
  int band_rows_ = 1;
  int threads_ = 1;
  std::size_t scratch_stride_ = 0;
  AlignedBuffer<std::uint8_t> scratch_;
};

}  // namespace hipcv
