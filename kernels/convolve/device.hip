#include <cmath>

#include "kernels/areas/tiled.hpp"
#include "kernels/convolve/recipe.hpp"

namespace hipcv::convolve {
namespace {

constexpr Size kThreads{32, 8};
constexpr int kBytes = 8;  ///< A thread has this many bytes of each of kRows rows
constexpr int kRows = 4;

using Bytes = gpu::Chunk<kBytes>;
using Tiling = areas::Tiling<kThreads.width * kBytes, kThreads.height * kRows>;

struct ConvolveJob {
  Tiling tiling;
  View out;
  std::uint32_t kept_bits;
  int low_padding;
  Recipe recipe;
};

/// The sums for one row of a thread. These are in 16-bit lanes, offset so that none borrows from the next.
struct WholeSums {
  using Sample = std::uint8_t;

  gpu::Chunk<2 * kBytes> lanes{{0x80008000, 0x80008000, 0x80008000, 0x80008000}};

  static HIPCV_DEVICE int weight_of(const Tap& tap) { return round_to_even(tap.weight); }

  HIPCV_DEVICE void add(const Bytes& samples, int weight, int /*low_padding*/) {
    const gpu::Chunk<2 * kBytes> values = gpu::widen<Sample>(samples);
    HIPCV_UNROLL
    for (int w = 0; w < lanes.kWords; ++w) lanes.words[w] += values.words[w] * weight;
  }

  HIPCV_DEVICE float operator[](int i) const {
    return std::bit_cast<float>(__byte_perm(lanes.words[i / 2], 0x4b00, i % 2 == 0 ? 0x5410 : 0x5432)) -
           (0x1p23F + 0x8000);
  }

  /// The squares are summed exactly.
  HIPCV_DEVICE float square_with(const WholeSums& other, int i) const {
    const int first = lanes.get<std::uint16_t>(i) - 0x8000;
    const int second = other.lanes.get<std::uint16_t>(i) - 0x8000;
    return static_cast<float>(first * first + second * second);
  }
};

template <class T>
struct FloatSums {
  using Sample = T;

  std::array<float, kBytes / sizeof(T)> sums{};

  static HIPCV_DEVICE float weight_of(const Tap& tap) { return tap.weight; }

  HIPCV_DEVICE void add(const Bytes& samples, float weight, int low_padding) {
    HIPCV_UNROLL
    for (int i = 0; i < kBytes / int{sizeof(T)}; ++i)
      sums[i] += gpu::to_float(gpu::value_of<T>(samples, i, low_padding)) * weight;
  }

  HIPCV_DEVICE float operator[](int i) const { return sums[i]; }
  HIPCV_DEVICE float square_with(const FloatSums& other, int i) const {
    return sums[i] * sums[i] + other[i] * other[i];
  }
};

template <class Sums, Response Kind>
__global__ void __launch_bounds__(kThreads.width* kThreads.height) convolve_tile(const ConvolveJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using T = typename Sums::Sample;
  const Recipe& recipe = job.recipe;
  const int stride = job.tiling.stride();
  const std::uint8_t* own =
      job.tiling.load(shared, kThreads) + gpu::thread_y() * kRows * stride + gpu::thread_x() * kBytes;
  const int left = Tiling::left() + gpu::thread_x() * kBytes;
  const int top = Tiling::top() + gpu::thread_y() * kRows;
  if (left >= job.out.row_bytes() || top >= job.out.height) return;

  const int padding = sizeof(T) == 1 ? 0 : job.low_padding;
  const auto sums_of = [&](int which) {
    std::array<Sums, kRows> sums;
    for (int t = recipe.starts[which]; t < recipe.starts[which + 1]; ++t) {
      const Tap tap = recipe.taps[t];
      if (tap.weight == 0) continue;
      HIPCV_UNROLL
      for (int y = 0; y < kRows; ++y) {
        sums[y].add(gpu::read_shifted<kBytes>(own + (y + tap.dy) * stride, tap.dx * job.out.pixel_bytes()),
                    Sums::weight_of(tap), padding);
      }
    }
    return sums;
  };
  const std::array first = sums_of(0);
  const std::array second = Kind == Response::magnitude ? sums_of(1) : first;
  HIPCV_UNROLL
  for (int y = 0; y < kRows; ++y) {
    const Bytes result = gpu::chunk_of<T, kBytes>([&](int i) {
      const float response = Kind == Response::magnitude  ? sqrtf(first[y].square_with(second[y], i))
                             : Kind == Response::absolute ? fabsf(first[y][i])
                                                          : first[y][i];
      return round_to_even(fminf(fmaxf(response * recipe.scale + recipe.offset, recipe.black), recipe.white))
             << padding;
    });
    if (top + y >= job.out.height) return;
    gpu::keeping(job.kept_bits, Bytes::load_aligned(own + y * stride), result)
        .store(job.out.row(top + y) + left, job.out.row_bytes() - left);
  }
}

template <class Sums>
auto kernel_for(Response response) {
  return std::array{&convolve_tile<Sums, Response::sum>, &convolve_tile<Sums, Response::absolute>,
                    &convolve_tile<Sums, Response::magnitude>}[static_cast<int>(response)];
}

}  // namespace

areas::PlannedPlane device_filter(const Recipe& recipe, const areas::PlaneSpec& plane, gpu::Stream& stream) {
  const auto kernel = recipe.is_whole   ? kernel_for<WholeSums>(recipe.response)
                      : plane.is_deep() ? kernel_for<FloatSums<std::uint16_t>>(recipe.response)
                                        : kernel_for<FloatSums<std::uint8_t>>(recipe.response);
  return areas::plane_filter([=, &stream](const View& in, const View& out) {
    const auto tiling = Tiling::round(plane.bordered(in), recipe.reach);
    return gpu::launch(stream, kernel, tiling.launch(kThreads),
                       ConvolveJob{tiling, out, plane.kept_bits(), plane.low_padding, recipe});
  });
}

}  // namespace hipcv::convolve
