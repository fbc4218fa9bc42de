// The GPU's separable filter: down the columns from global memory, then along the rows from shared memory.
//
// The `Passes` type supplies the arithmetic, through these members:
//   kReach, kPixelBytes   The radius and pixel size, which unroll every loop; or 0, for run-time values
//   kGrowth               The bytes of intermediate result for each byte of input
//   down(row)             The vertical pass over 16 bytes, where `row(dy)` gives the samples
//   across<Bytes>(at)     The horizontal pass over `Bytes` of output, where `at(dx)` gives the intermediates
#pragma once

#include <bit>

#include "common/exec/planes.hpp"
#include "common/gpu/column.hpp"
#include "common/gpu/lanes.hpp"

namespace hipcv::gpu {

template <class Passes>
struct SeparableJob {
  /// With a constant radius, a thread computes several output rows, and reuses the input rows that it loads.
  static constexpr int kRows = Passes::kReach != 0 ? 4 : 1;
  static constexpr int kThreads = Passes::kReach != 0 ? 128 : 256;

  BorderedPlane in;
  View out;
  std::uint32_t kept_bits;
  int margin;   ///< Threads at each end of a row that compute only the halo
  int threads;  ///< Threads in a row
  Passes passes;
};

template <class Passes>
__global__ void __launch_bounds__(SeparableJob<Passes>::kThreads)
    filter_separably(const SeparableJob<Passes> job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  constexpr int kReach = Passes::kReach;
  constexpr int kRows = SeparableJob<Passes>::kRows;
  constexpr int kGrowth = Passes::kGrowth;
  const int threads = kReach != 0 ? 32 : job.threads;
  const int margin = kReach != 0 ? 1 : job.margin;
  const int width = (threads - 2 * margin) * 16;
  const int left = block_x() * width;
  const int top = (block_y() * (job.kThreads / threads) + thread_y()) * kRows;
  const int stride = threads * 16 * kGrowth;
  std::uint8_t* middle = reinterpret_cast<std::uint8_t*>(shared) + thread_y() * kRows * stride;
  const int count = std::min(job.out.row_bytes() - left, width);

  if (top < job.out.height && thread_x() * 16 < count + 2 * margin * 16) {
    const Column<16> column(job.in, left + (thread_x() - margin) * 16);
    std::uint8_t* mine = middle + thread_x() * 16 * kGrowth;
    if constexpr (kReach == 0) {
      job.passes.down([&](int dy) { return column(top + dy); }).store_aligned(mine);
    } else {
      const std::array rows = column.template rows<kRows + 2 * kReach>(top - kReach);
      HIPCV_UNROLL
      for (int y = 0; y < kRows; ++y) {
        job.passes.down([&](int dy) { return rows[y + kReach + dy]; }).store_aligned(mine + y * stride);
      }
    }
  }
  __syncthreads();

  // With variable shifts, wider runs would cause shared memory bank conflicts between neighbouring threads.
  constexpr int kBytes = kReach != 0 ? 16 : 4;
  const int step = (kReach != 0 ? Passes::kPixelBytes : job.out.pixel_bytes()) * kGrowth;
  for (int y = 0; y < kRows && top + y < job.out.height; ++y) {
    for (int x = thread_x() * kBytes; x < count; x += threads * kBytes) {
      const std::uint8_t* centre = middle + y * stride + (margin * 16 + x) * kGrowth;
      Chunk<kBytes> result = job.passes.template across<kBytes>(
          [&](int dx) { return read_shifted<kBytes * kGrowth>(centre, dx * step); });
      if (job.kept_bits != 0) {
        result = select_bits(job.kept_bits,
                             Chunk<kBytes>::load(job.in.view.row(top + y) + left + x, 0, count - x), result);
      }
      result.store(job.out.row(top + y) + left + x, count - x);
    }
  }
}

/// Plans the filter. `reach` is the horizontal radius in pixels. It may span at most 16 bytes if it is a
/// compile-time constant, and otherwise 1024.
template <class Passes>
Planned separable_filter(const Passes& passes, int reach, const PlaneSpec& plane, Stream& stream) {
  using Job = SeparableJob<Passes>;
  const int margin = divide_up(reach * plane.shape.pixel_bytes(), 16);
  const int threads = clamped(static_cast<int>(std::bit_ceil(16U * margin)), 32, Job::kThreads);
  const int rows = Job::kThreads / threads;
  return plane_kernel([=, &stream](const View& in, const View& out) {
    const Launch shape{{out.row_bytes(), out.height},
                       {(threads - 2 * margin) * 16, rows * Job::kRows},
                       {threads, rows},
                       1,
                       Job::kThreads * Job::kRows * 16 * Passes::kGrowth + 16};
    return launch(stream, filter_separably<Passes>, shape,
                  Job{plane.bordered(in), out, plane.kept_bits(), margin, threads, passes});
  });
}

/// Returns `choose(reach, pixel_bytes)` with both as constants. Each is from 1 to its limit.
template <int MostReach, int MostBytes = 4, class Choose>
auto with_constants(int reach, int pixel_bytes, const Choose& choose) {
  if constexpr (MostReach > 1) {
    if (reach < MostReach) return with_constants<MostReach - 1, MostBytes>(reach, pixel_bytes, choose);
  }
  if constexpr (MostBytes > 1) {
    if (pixel_bytes < MostBytes) return with_constants<MostReach, MostBytes - 1>(reach, pixel_bytes, choose);
  }
  return choose(std::integral_constant<int, MostReach>(), std::integral_constant<int, MostBytes>());
}

}  // namespace hipcv::gpu
