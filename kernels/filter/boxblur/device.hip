#include "common/gpu/separable.hpp"
#include "kernels/filter/boxblur/recipe.hpp"

namespace hipcv::boxblur {
namespace {

template <int Reach, int PixelBytes>
struct SmallPasses {
  static constexpr int kReach = Reach;
  static constexpr int kPixelBytes = PixelBytes;
  static constexpr int kGrowth = 2;

  template <int Bytes, class At>
  static HIPCV_DEVICE gpu::Chunk<Bytes> add_up(const At& at) {
    gpu::Chunk<Bytes> sums;
    HIPCV_UNROLL
    for (int i = -Reach; i <= Reach; ++i) {
      const gpu::Chunk<Bytes> lanes = at(i);
      HIPCV_UNROLL
      for (int w = 0; w < sums.kWords; ++w) sums.words[w] += lanes.words[w];
    }
    return sums;
  }

  template <class Row>
  HIPCV_DEVICE gpu::Chunk<32> down(const Row& row) const {
    return add_up<32>([&](int dy) { return gpu::widen<std::uint8_t>(row(dy)); });
  }

  template <int Bytes, class At>
  HIPCV_DEVICE gpu::Chunk<Bytes> across(const At& at) const {
    constexpr std::uint32_t kArea = (2 * Reach + 1) * (2 * Reach + 1);
    const gpu::Chunk<2 * Bytes> sums = add_up<2 * Bytes>(at);
    gpu::Chunk<4 * Bytes> means;  // Each mean is the top byte of its word.
    HIPCV_UNROLL
    for (int i = 0; i < Bytes; ++i) {
      means.words[i] = sums.template get<std::uint16_t>(i) * ((1U << 24) / kArea) + (1U << 23);
    }
    return gpu::Chunk<Bytes>::shuffle(means, [](int i) { return 4 * i + 3; });
  }
};

constexpr int kRun = 12;  ///< Bytes per thread: a multiple of every pixel size
constexpr int kGroup = 16;
constexpr int kBoxThreads = kGroup * kGroup;

struct BoxJob {
  BorderedPlane in;
  View out;
  Recipe recipe;
  int low_padding;
  Size tile;  ///< The bytes and rows that a block writes
};

/// Writes the per-channel prefix sums of the block's values to `totals`. Each thread supplies one `run`.
template <int Channels, std::size_t Count>
HIPCV_DEVICE void write_totals(std::array<std::uint32_t, Count> run, std::uint32_t* totals) {
  constexpr int kCount = Count;
  std::uint32_t* of_threads = totals + kBoxThreads * kCount;
  std::uint32_t* of_groups = of_threads + kBoxThreads * Channels;
  const int thread = gpu::thread_x();
  HIPCV_UNROLL
  for (int i = Channels; i < kCount; ++i) run[i] += run[i - Channels];
  HIPCV_UNROLL
  for (int c = 0; c < Channels; ++c) of_threads[thread * Channels + c] = run[kCount - Channels + c];
  __syncthreads();
  if (thread < kGroup * Channels) {  // Each of these threads scans one channel of one group.
    std::uint32_t* first = of_threads + thread / Channels * kGroup * Channels + thread % Channels;
    std::uint32_t sum = 0;
    HIPCV_UNROLL
    for (int i = 0; i < kGroup; ++i) sum += std::exchange(first[i * Channels], sum);
    of_groups[thread] = sum;
  }
  __syncthreads();
  HIPCV_UNROLL
  for (int c = 0; c < Channels; ++c) {
    std::uint32_t before = of_threads[thread * Channels + c];
    for (int group = 0; group < thread / kGroup; ++group) before += of_groups[group * Channels + c];
    HIPCV_UNROLL
    for (int i = c; i < kCount; i += Channels) totals[thread * kCount + i] = run[i] + before;
  }
  __syncthreads();
}

/// A block walks down a strip, with the sums of its columns in registers.
template <class Kind>
__global__ void __launch_bounds__(kBoxThreads) blur_any_box(const BoxJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Kind::Sample;
  constexpr int kSize = sizeof(T);
  auto* totals = reinterpret_cast<std::uint32_t*>(shared);
  const Size reach = job.recipe.reach;
  const int margin = (kBoxThreads * kRun - job.tile.width) / 2;
  const int left = gpu::block_x() * job.tile.width;
  const int top = gpu::block_y() * job.tile.height;
  const int count = std::min(job.out.row_bytes() - left, job.tile.width);
  const bool is_needed = gpu::thread_x() * kRun < count + 2 * margin;
  const gpu::Column<kRun> column(job.in, is_needed ? left - margin + gpu::thread_x() * kRun : 0);

  std::array<std::uint32_t, kRun / kSize> sums{};
  const auto add = [&](const gpu::Chunk<kRun>& row, int sign) {
    HIPCV_UNROLL
    for (int i = 0; i < kRun / kSize; ++i) sums[i] += sign * gpu::value_of<T>(row, i, job.low_padding);
  };
  int next = top - reach.height;
  for (; next + 8 <= top + reach.height + 1; next += 8) {
    const std::array rows = column.template rows<8>(next);
    HIPCV_UNROLL
    for (int i = 0; i < 8; ++i) add(rows[i], 1);
  }
  for (; next <= top + reach.height; ++next) add(column(next), 1);

  for (int y = top; y < std::min(top + job.tile.height, job.out.height); ++y) {
    const gpu::Chunk<kRun> entering = column(y + reach.height + 1);
    const gpu::Chunk<kRun> leaving = column(y - reach.height);
    write_totals<Kind::kChannels>(sums, totals);
    for (int x = gpu::thread_x() * 4; x < count; x += kBoxThreads * 4) {
      const std::uint32_t* centre = totals + (margin + x) / kSize;
      gpu::chunk_of<T, 4>([&](int i) {
        return job.recipe.mean(centre[i + reach.width * Kind::kChannels] -
                               centre[i - (reach.width + 1) * Kind::kChannels])
               << job.low_padding;
      }).store(job.out.row(y) + left + x, count - x);
    }
    add(entering, 1);
    add(leaving, -1);
  }
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  constexpr int kMostUnrolled = 4;
  const Size reach = recipe.reach;
  if (!plane.is_deep() && reach.width == reach.height && reach.width <= kMostUnrolled) {
    return gpu::with_constants<kMostUnrolled>(
        reach.width, plane.shape.channels, [&](auto unrolled, auto bytes) {
          using Passes = SmallPasses<decltype(unrolled)::value, decltype(bytes)::value>;
          return gpu::separable_filter(Passes{}, reach.width, plane, stream);
        });
  }
  const auto kernel = for_pixel_kind(plane.shape, [](auto kind) { return &blur_any_box<decltype(kind)>; });
  const int margin = round_up((reach.width + 1) * plane.shape.pixel_bytes(), kRun);
  // Each block starts by adding up a whole box, which taller tiles do less often.
  const Size tile{kBoxThreads * kRun - 2 * margin, clamped(reach.height / 4, 8, 24)};
  return plane_kernel([=, &stream](const View& in, const View& out) {
    const gpu::Launch shape{{out.row_bytes(), out.height},
                            tile,
                            {kBoxThreads, 1},
                            1,
                            4 * (kBoxThreads * (kRun + 4) + kGroup * 4)};
    return gpu::launch(stream, kernel, shape,
                       BoxJob{plane.bordered(in), out, recipe, plane.low_padding, tile});
  });
}

}  // namespace hipcv::boxblur
