#include <algorithm>
#include <cmath>

#include "common/gpu/tiled.hpp"
#include "kernels/filter/convolve/recipe.hpp"

namespace hipcv::convolve {
namespace {

constexpr Size kThreads{64, 4};
constexpr int kRows = 8;  ///< Each thread computes one 32-bit word in each of this many rows.

using Word = gpu::Chunk<4>;
using Tiling = gpu::Tiling<kThreads.width * 4, kThreads.height * kRows>;

template <class T>
using Sums = std::array<std::array<float, 4 / sizeof(T)>, kRows>;

/// The taps of one convolution kernel, with float weights.
template <class T>
struct FloatKernel {
  using Sample = T;

  int count = 0;
  std::array<Tap, kMaxSide * kMaxSide> taps{};

  FloatKernel(std::span<const Tap> own, Size /*reach*/) : count(static_cast<int>(own.size())) {
    std::ranges::copy(own, taps.begin());
  }

  HIPCV_DEVICE Sums<T> sums(const std::uint8_t* own, int stride, int step, int low_padding) const {
    Sums<T> sums{};
    for (int t = 0; t < count; ++t) {
      const Tap tap = taps[t];
      HIPCV_UNROLL
      for (int y = 0; y < kRows; ++y) {
        const Word samples = gpu::read_shifted<4>(own + (y + tap.dy) * stride, tap.dx * step);
        HIPCV_UNROLL
        for (int i = 0; i < 4 / int{sizeof(T)}; ++i) {
          sums[y][i] += gpu::to_float(gpu::value_of<T>(samples, i, low_padding)) * tap.weight;
        }
      }
    }
    return sums;
  }
};

/// A kernel with integer weights. One dot-product instruction weights a sample and the one below it. Input
/// rows are paired only once, so even and odd output rows need differently paired weights. Samples are made
/// signed, to match the weights.
struct IntegerKernel {
  using Sample = std::uint8_t;
  using Pair = std::array<int, 2>;

  Size reach;
  int start = 0;
  std::array<std::array<Pair, kMaxSide / 2 + 1>, kMaxSide> weights{};  ///< By column, pair, and parity

  IntegerKernel(std::span<const Tap> taps, Size reach) : reach(reach) {
    for (const Tap& tap : taps) {
      const int weight = static_cast<int>(tap.weight);
      start += 128 * weight;
      for (const int parity : {0, 1}) {
        const int row = tap.dy + reach.height + parity;
        weights[tap.dx + reach.width][row / 2][parity] |= (weight & 0xffff) << row % 2 * 16;
      }
    }
  }

  HIPCV_DEVICE Sums<Sample> sums(const std::uint8_t* own, int stride, int step, int /*low_padding*/) const {
    std::array<std::array<int, 4>, kRows> totals;
    HIPCV_UNROLL
    for (std::array<int, 4>& row : totals) row = {start, start, start, start};
    for (int dx = -reach.width; dx <= reach.width; ++dx) {
      const auto pair_at = [&](int pair) {
        const auto row = [&](int y) {
          return gpu::read_shifted<4>(own + (y - reach.height) * stride, dx * step).words[0] ^ 0x80808080;
        };
        const std::array<std::uint32_t, 2> rows{row(2 * pair), row(2 * pair + 1)};
        return Pair{static_cast<int>(gpu::pick_bytes(rows[0], rows[1], 0x5140)),
                    static_cast<int>(gpu::pick_bytes(rows[0], rows[1], 0x7362))};
      };
      std::array<Pair, 4> pairs{Pair{}, pair_at(0), pair_at(1), pair_at(2)};
      for (int first = 0; first <= reach.height; ++first) {
        pairs = {pairs[1], pairs[2], pairs[3], pair_at(first + 3)};
        const Pair both = weights[dx + reach.width][first];
        HIPCV_UNROLL
        for (int i = 0; i < 2 * kRows; ++i) {
          std::array<int, 4>& row = totals[i / 2];
          row[i % 2 * 2] = gpu::add_pair_products<0>(row[i % 2 * 2], pairs[i / 4][i % 2], both[i / 2 % 2]);
          row[i % 2 * 2 + 1] =
              gpu::add_pair_products<1>(row[i % 2 * 2 + 1], pairs[i / 4][i % 2], both[i / 2 % 2]);
        }
      }
    }
    Sums<Sample> sums;
    HIPCV_UNROLL
    for (int i = 0; i < 4 * kRows; ++i) sums[i / 4][i % 4] = static_cast<float>(totals[i / 4][i % 4]);
    return sums;
  }
};

template <class Kernel>
struct ConvolveJob {
  Tiling tiling;
  View out;
  std::uint32_t kept_bits;
  int low_padding;
  float scale, offset, black, white;
  std::array<Kernel, 2> kernels;
};

template <class Kernel, Response Kind>
__global__ void __launch_bounds__(kThreads.width* kThreads.height)
    convolve_tile(const ConvolveJob<Kernel> job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Kernel::Sample;
  const int stride = job.tiling.stride();
  const std::uint8_t* own =
      job.tiling.load(shared, kThreads) + gpu::thread_y() * kRows * stride + gpu::thread_x() * 4;
  const int left = Tiling::left() + gpu::thread_x() * 4;
  const int top = Tiling::top() + gpu::thread_y() * kRows;
  if (left >= job.out.row_bytes() || top >= job.out.height) return;

  const int padding = sizeof(T) == 1 ? 0 : job.low_padding;
  const Sums<T> first = job.kernels[0].sums(own, stride, job.out.pixel_bytes(), padding);
  const Sums<T> second =
      Kind == Response::magnitude ? job.kernels[1].sums(own, stride, job.out.pixel_bytes(), padding) : first;
  std::array<Word, kRows> results;
  HIPCV_UNROLL
  for (int y = 0; y < kRows; ++y) {
    results[y] = gpu::chunk_of<T, 4>([&](int i) {
      const float response = Kind == Response::magnitude
                                 ? sqrtf(first[y][i] * first[y][i] + second[y][i] * second[y][i])
                             : Kind == Response::absolute ? fabsf(first[y][i])
                                                          : first[y][i];
      return round_to_even(fminf(fmaxf(response * job.scale + job.offset, job.black), job.white)) << padding;
    });
    if (job.kept_bits != 0) {
      results[y] = gpu::select_bits(job.kept_bits, Word::load_aligned(own + y * stride), results[y]);
    }
  }
  gpu::store_rows(results, job.out, left, top);
}

template <class Kernel>
Planned filter_with(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  const auto function =
      std::array{&convolve_tile<Kernel, Response::sum>, &convolve_tile<Kernel, Response::absolute>,
                 &convolve_tile<Kernel, Response::magnitude>}[static_cast<int>(recipe.response)];
  const auto kernel = [&](int i) {
    return Kernel(std::span(recipe.taps)
                      .subspan(recipe.starts[i], std::max(recipe.starts[i + 1] - recipe.starts[i], 0)),
                  recipe.reach);
  };
  const ConvolveJob<Kernel> planned{
      {},           {},           plane.kept_bits(),     plane.low_padding, recipe.scale, recipe.offset,
      recipe.black, recipe.white, {kernel(0), kernel(1)}};
  return plane_kernel([=, reach = recipe.reach, &stream](const View& in, const View& out) {
    ConvolveJob<Kernel> job = planned;
    job.tiling = Tiling::round(plane.bordered(in), reach);
    job.out = out;
    return gpu::launch(stream, function, job.tiling.launch(kThreads), job);
  });
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  if (recipe.precision != Precision::floats) return filter_with<IntegerKernel>(recipe, plane, stream);
  return (plane.is_deep() ? filter_with<FloatKernel<std::uint16_t>>
                          : filter_with<FloatKernel<std::uint8_t>>)(recipe, plane, stream);
}

}  // namespace hipcv::convolve
