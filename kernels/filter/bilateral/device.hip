#include <cmath>

#include "common/gpu/column.hpp"
#include "common/gpu/lanes.hpp"
#include "kernels/filter/bilateral/recipe.hpp"

namespace hipcv::bilateral {
namespace {

constexpr Size kThreads{32, 4};
constexpr int kRows = 4;  ///< Each thread computes one pixel in each of this many rows.
constexpr Size kTile{kThreads.width, kThreads.height* kRows};

struct BilateralJob {
  BorderedPlane in;
  View out;
  int low_padding;
  int unused_channel;
  Recipe recipe;
};

template <class T>
HIPCV_DEVICE float fast_exp2(float power) {
  constexpr auto kSeries = power_series<T>();
  const float whole = power + 0x1.8p23F;
  const float fraction = power - (whole - 0x1.8p23F);
  float sum = kSeries[0];
  HIPCV_UNROLL
  for (std::size_t i = 1; i < kSeries.size(); ++i) sum = sum * fraction + kSeries[i];
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(sum) +
                              (std::bit_cast<std::uint32_t>(whole) << 23));
}

/// Three channels are padded to four, so that one load reads a pixel.
template <int Channels>
struct alignas(Channels == 3 ? 16 : 4 * Channels) Pixel {
  std::array<float, Channels == 3 ? 4 : Channels> values;
};

/// Copies `area` of the input into `tile` as floats. Each thread loads pixels of one column.
template <class Kind>
HIPCV_DEVICE void load_pixels(const BilateralJob& job, const Rect& area, Pixel<Kind::kChannels>* tile) {
  const int thread = gpu::thread_y() * kThreads.width + gpu::thread_x();
  const int down = kThreads.width * kThreads.height / area.width;
  const int x = thread % area.width;
  const int column = border_index(area.x + x, job.in.view.width, job.in.border);
  for (int y = thread / area.width; y < area.height && thread < down * area.width; y += down) {
    const int row = border_index(area.y + y, job.in.view.height, job.in.border);
    gpu::Chunk<4> stored{{job.in.color}};
    if ((row | column) >= 0) {
      stored = gpu::Chunk<4>::load(job.in.view.row(row) + column * Kind::kBytes, 0, Kind::kBytes);
    }
    Pixel<Kind::kChannels> pixel{};
    HIPCV_UNROLL
    for (int c = 0; c < Kind::kChannels; ++c) {
      pixel.values[c] = gpu::to_float(gpu::value_of<typename Kind::Sample>(stored, c, job.low_padding));
    }
    tile[y * area.width + x] = pixel;
  }
}

template <class Kind>
struct WeightedMean {
  static constexpr int kChannels = Kind::kChannels;

  Pixel<kChannels> centre;
  std::array<float, kChannels> sums{};
  float total = 1;

  HIPCV_DEVICE void add(const Pixel<kChannels> pixel, float power, const BilateralJob& job) {
    std::array<float, kChannels> gaps;
    float distance = 0;
    HIPCV_UNROLL
    for (int c = 0; c < kChannels; ++c) {
      gaps[c] = pixel.values[c] - centre.values[c];
      const float size = kChannels == 4 && c % 3 == 0 && c == job.unused_channel ? 0 : fabsf(gaps[c]);
      distance = c == 0 ? size : distance + size;
    }
    const float weight =
        fast_exp2<typename Kind::Sample>(fmaxf(distance * distance * job.recipe.color + power, kLeastPower));
    total += weight;
    HIPCV_UNROLL
    for (int c = 0; c < kChannels; ++c) sums[c] += weight * gaps[c];
  }

  HIPCV_DEVICE void store(std::uint8_t* to, int low_padding) const {
    using T = typename Kind::Sample;
    const float share = 1 / total;
    gpu::chunk_of<T, 4>([&](int c) {
      return c < kChannels
                 ? round_to_even(centre.values[c % kChannels] + sums[c % kChannels] * share) << low_padding
                 : 0;
    }).store(to, Kind::kBytes);
  }
};

template <class Kind>
__global__ void __launch_bounds__(kThreads.width* kThreads.height)
    smooth_bilaterally(const BilateralJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const Recipe& recipe = job.recipe;
  const Size reach = recipe.reach;
  const int left = gpu::block_x() * kTile.width;
  const int top = gpu::block_y() * kTile.height;
  const int stride = kTile.width + 2 * reach.width;
  auto* tile = reinterpret_cast<Pixel<Kind::kChannels>*>(shared);
  load_pixels<Kind>(job, {left - reach.width, top - reach.height, stride, kTile.height + 2 * reach.height},
                    tile);
  __syncthreads();
  const int x = left + gpu::thread_x();
  const int y = top + gpu::thread_y() * kRows;
  if (x >= job.out.width || y >= job.out.height) return;

  const auto* above = tile + gpu::thread_y() * kRows * stride + gpu::thread_x() + reach.width;
  std::array<WeightedMean<Kind>, kRows> means;
  HIPCV_UNROLL
  for (int i = 0; i < kRows; ++i) means[i].centre = above[(reach.height + i) * stride];
  for (int row = 0; row <= 2 * reach.height; ++row) {
    HIPCV_KEEP_LOOP
    for (int dx = -recipe.half_widths[row]; dx <= recipe.half_widths[row]; ++dx) {
      if (dx == 0 && row == reach.height) continue;
      const float power = recipe.down[row] + recipe.across[reach.width + dx];
      HIPCV_UNROLL
      for (int i = 0; i < kRows; ++i) means[i].add(above[(row + i) * stride + dx], power, job);
    }
  }
  HIPCV_UNROLL
  for (int i = 0; i < kRows; ++i) {
    if (y + i < job.out.height) means[i].store(job.out.row(y + i) + x * Kind::kBytes, job.low_padding);
  }
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  const auto kernel =
      for_pixel_kind(plane.shape, [](auto kind) { return &smooth_bilaterally<decltype(kind)>; });
  const int pixel_bytes = 4 * static_cast<int>(std::bit_ceil(static_cast<unsigned>(plane.shape.channels)));
  const int shared_bytes =
      (kTile.width + 2 * recipe.reach.width) * (kTile.height + 2 * recipe.reach.height) * pixel_bytes;
  return plane_kernel([=, &stream](const View& in, const View& out) {
    return gpu::launch(
        stream, kernel, {{out.width, out.height}, kTile, kThreads, 1, shared_bytes},
        BilateralJob{plane.bordered(in), out, plane.low_padding, plane.unused_channel, recipe});
  });
}

}  // namespace hipcv::bilateral
