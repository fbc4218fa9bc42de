#include <utility>

#include "common/gpu/tiled.hpp"
#include "kernels/filter/median/recipe.hpp"

namespace hipcv::median {
namespace {

HIPCV_DEVICE std::uint32_t lesser(std::uint32_t a, std::uint32_t b) {
  return gpu::extreme_halves<false>(a, b);
}
HIPCV_DEVICE std::uint32_t greater(std::uint32_t a, std::uint32_t b) {
  return gpu::extreme_halves<true>(a, b);
}

#define HIPCV_NETWORK HIPCV_DEVICE
#include "kernels/filter/median/network.hpp"

constexpr Size kWalkers{64, 2};
constexpr int kWalkRows = 16;
using WalkTiling = gpu::Tiling<kWalkers.width * 4, kWalkers.height * kWalkRows>;

template <class Tiling>
struct MedianJob {
  Tiling tiling;
  View out;
  Size reach;
};

/// Each thread walks down a column of 32-bit words, comparing 16-bit lanes. 8-bit samples need two walks, for
/// the odd and the even bytes, each held in the high byte of a lane. The low byte only breaks ties.
template <class T, int Width, int Height>
__global__ void __launch_bounds__(kWalkers.width* kWalkers.height)
    walk_medians(const MedianJob<WalkTiling> job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const int stride = job.tiling.stride();
  const std::uint8_t* first = job.tiling.load(shared, kWalkers) +
                              (gpu::thread_y() * kWalkRows - Height / 2) * stride + gpu::thread_x() * 4;
  const int left = WalkTiling::left() + gpu::thread_x() * 4;
  const int top = WalkTiling::top() + gpu::thread_y() * kWalkRows;
  if (left >= job.out.row_bytes() || top >= job.out.height) return;

  const auto row_at = [&](int y, int shift) {
    std::array<std::uint32_t, Width> row;
    HIPCV_UNROLL
    for (int i = 0; i < Width; ++i) {
      row[i] = gpu::read_shifted<4>(first + y * stride, (i - Width / 2) * job.out.pixel_bytes()).words[0]
               << shift;
    }
    return row;
  };
  MedianWalk<std::uint32_t, Width, Height> odd([&](int y) { return row_at(y, 0); });
  MedianWalk<std::uint32_t, Width, Height> even([&](int y) { return row_at(y, 8); });
  const int rows = std::min(job.out.height - top, int{kWalkRows});
  for (int y = 0; y < rows; y += 2) {
    const std::array high = odd.step(row_at(y + Height - 1, 0), row_at(y + Height, 0));
    const std::array low = even.step(row_at(y + Height - 1, 8), row_at(y + Height, 8));
    HIPCV_UNROLL
    for (int i = 0; i < 2; ++i) {
      const gpu::Chunk<4> medians{{sizeof(T) == 2 ? high[i] : gpu::pick_bytes(low[i], high[i], 0x7351)}};
      if (y + i < rows) medians.store(job.out.row(top + y + i) + left, job.out.row_bytes() - left);
    }
  }
}

constexpr Size kCounters{64, 1};
using CountTiling = gpu::Tiling<kCounters.width, 48>;
constexpr int kCountBytes = 256 * 2 * kCounters.width;

/// Huang's algorithm: each thread slides its own histogram down a column, and the median moves little from
/// row to row. Two bins share a word, and each thread has a shared-memory bank to itself.
__global__ void __launch_bounds__(kCounters.width) count_medians(const MedianJob<CountTiling> job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const int stride = job.tiling.stride();
  const int step = job.out.channels;
  const std::uint8_t* first = job.tiling.load(shared + kCountBytes / 16, kCounters) + gpu::thread_x() -
                              job.reach.height * stride - job.reach.width * step;
  const int x = CountTiling::left() + gpu::thread_x();
  if (x >= job.out.row_bytes()) return;
  std::uint32_t* bins = reinterpret_cast<std::uint32_t*>(shared) + gpu::thread_x();
  for (int pair = 0; pair < 128; ++pair) bins[pair * kCounters.width] = 0;

  int median = 0;
  int below = 0;
  const auto count_row = [&](int y, int sign) {
    const std::uint8_t* row = first + y * stride;
    for (int i = 0; i <= 2 * job.reach.width; ++i) {
      const int value = row[i * step];
      // An atomic add is used because the thread need not wait for its result.
      atomicAdd(bins + value / 2 * kCounters.width, static_cast<std::uint32_t>(sign) << value % 2 * 16);
      below += value < median ? sign : 0;
    }
  };
  const auto count_of = [&](int value) {
    return static_cast<int>(bins[value / 2 * kCounters.width] >> value % 2 * 16 & 0xffff);
  };
  const int rank = (2 * job.reach.width + 1) * (2 * job.reach.height + 1) / 2;
  for (int y = 0; y < 2 * job.reach.height; ++y) count_row(y, 1);
  for (int y = 0; y < std::min(job.out.height - CountTiling::top(), int{CountTiling::kHeight}); ++y) {
    count_row(y + 2 * job.reach.height, 1);
    while (below > rank) below -= count_of(--median);
    while (below + count_of(median) <= rank) below += count_of(median++);
    job.out.row(CountTiling::top() + y)[x] = static_cast<std::uint8_t>(median);
    count_row(y, -1);
  }
}

template <class Tiling>
Planned filter_with(void (*kernel)(MedianJob<Tiling>), Size threads, int own_shared_bytes, Size reach,
                    const PlaneSpec& plane, gpu::Stream& stream) {
  return plane_kernel([=, &stream](const View& in, const View& out) {
    const auto tiling = Tiling::round(plane.bordered(in), reach);
    return gpu::launch(stream, kernel, tiling.launch(threads, own_shared_bytes),
                       MedianJob<Tiling>{tiling, out, reach});
  });
}

template <class T>
Planned filter_for(Size reach, const PlaneSpec& plane, gpu::Stream& stream) {
  Planned filter = with_network<T>(reach, [&](auto width, auto height) {
    return filter_with(&walk_medians<T, decltype(width)::value, decltype(height)::value>, kWalkers, 0, reach,
                       plane, stream);
  });
  if (*filter) return filter;
  return filter_with(&count_medians, kCounters, kCountBytes, reach, plane, stream);
}

}  // namespace

Planned device_kernel(Size reach, const PlaneSpec& plane, gpu::Stream& stream) {
  return (plane.is_deep() ? filter_for<std::uint16_t> : filter_for<std::uint8_t>)(reach, plane, stream);
}

}  // namespace hipcv::median
