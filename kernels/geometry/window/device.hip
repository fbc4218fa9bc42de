// Each thread writes 16 bytes of a few rows. Only threads at the input's edges look up pixels one by one.
#include <memory>

#include "common/gpu/chunk.hpp"
#include "kernels/geometry/window/recipe.hpp"

namespace hipcv::window {
namespace {

constexpr int kBytes = 16;
constexpr Size kThreads{64, 2};
constexpr int kRowsOfAThread = 2;

using Bytes = gpu::Chunk<kBytes>;

struct Job {
  Plane plane;
  View from;
  View to;
};

/// Planes of one shape, each in its layer of the grid.
using Jobs = std::array<Job, kMaxPlanes>;

/// Returns the 16 bytes at offset `start` of a row in which every pixel is `pixel`.
template <int Size>
HIPCV_DEVICE Bytes splat_pixel(std::uint32_t pixel, int start) {
  Bytes bytes;
  HIPCV_UNROLL
  for (int w = 0; w < Bytes::kWords; ++w) {
    const int phase = (start + 4 * w) % Size;
    constexpr unsigned kOrder = Size == 1 ? 0 : Size == 2 ? 0x1010 : Size == 3 ? 0x210210 : 0x3210;
    bytes.words[w] = gpu::pick_bytes(pixel, 0, kOrder >> 4 * phase & 0xffff);
  }
  return bytes;
}

template <int Size>
HIPCV_DEVICE std::uint32_t pixel_at(const Job& job, int x, int y) {
  if (x == kUseBorderColor) return job.plane.color;
  std::uint32_t pixel = 0;
  HIPCV_UNROLL
  for (int i = 0; i < Size; ++i) pixel |= std::uint32_t{job.from.row(y)[x * Size + i]} << 8 * i;
  return pixel;
}

/// Returns output bytes [start, start + count), read from input row y. `pixel` is as in Axis::source().
template <int Size>
HIPCV_DEVICE Bytes read_line(const Job& job, int y, int pixel, int start, int count) {
  const Axis& columns = job.plane.columns;
  if (y == kUseBorderColor) return splat_pixel<Size>(job.plane.color, start);
  if (start >= columns.inner_begin() * Size && start + count <= columns.inner_end() * Size) {
    return Bytes::load(job.from.row(y) + (start + columns.inner_offset(pixel) * Size), 0, count);
  }
  const int first = start / Size;
  const int last = (start + count - 1) / Size;
  const bool beside = last + 1 < columns.inner_begin() || first > columns.inner_end();
  if (beside && (columns.border == Border::constant || columns.border == Border::replicate)) {
    return splat_pixel<Size>(pixel_at<Size>(job, columns.source(first, pixel), y), start);
  }

  constexpr int kPixels = divide_up(kBytes, Size);  // Enough even if `start` is inside a 3-byte pixel
  gpu::Chunk<round_up(kPixels * Size + 1, 4)> pixels;
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i) {
    const std::uint32_t value = pixel_at<Size>(job, columns.source(std::min(first + i, last), pixel), y);
    HIPCV_UNROLL
    for (int b = 0; b < Size; ++b) pixels.set(i * Size + b, static_cast<int>(value >> 8 * b));
  }
  Bytes bytes;
  HIPCV_UNROLL
  for (int w = 0; w < Bytes::kWords; ++w) {
    bytes.words[w] = gpu::pick_bytes(pixels.words[w], pixels.words[w + 1], 0x3210 + 0x1111 * (start % Size));
  }
  return bytes;
}

template <class Pixel>
HIPCV_DEVICE Bytes average_lines(const Job& job, int y, int start, int count) {
  using Sample = typename Pixel::Sample;
  constexpr int kSamples = kBytes / sizeof(Sample);
  const int padding = sizeof(Sample) == 1 ? 0 : job.plane.low_padding;
  std::array<int, kSamples> sums{};
  HIPCV_KEEP_LOOP
  for (int line = 0; line < 4; ++line) {
    const Bytes bytes =
        read_line<Pixel::kBytes>(job, job.plane.rows.source(y, line / 2), line % 2, start, count);
    HIPCV_UNROLL
    for (int i = 0; i < kSamples; ++i) sums[i] += bytes.get<Sample>(i) >> padding;
  }
  Bytes mean;
  HIPCV_UNROLL
  for (int i = 0; i < kSamples; ++i) mean.set<Sample>(i, round_shift(sums[i], 2) << padding);
  return mean;
}

/// `Mixes` is true if some output sample is the mean of several input samples.
template <class Pixel, bool Mixes>
__global__ void __launch_bounds__(kThreads.width* kThreads.height) make_rows(const Jobs jobs) {
  const Job& job = jobs[gpu::layer()];
  const int start = (gpu::block_x() * kThreads.width + gpu::thread_x()) * kBytes;
  const int count = clamped(job.to.width * Pixel::kBytes - start, 0, kBytes);
  const int top = (gpu::block_y() * kThreads.height + gpu::thread_y()) * kRowsOfAThread;
  if (count == 0) return;

  // Nothing is stored until all is loaded, so the loads can be in flight together.
  std::array<Bytes, kRowsOfAThread> results;
  HIPCV_UNROLL
  for (int r = 0; r < kRowsOfAThread; ++r) {
    const int y = std::min(top + r, job.to.height - 1);
    if constexpr (Mixes) {
      results[r] = average_lines<Pixel>(job, y, start, count);
    } else {
      results[r] = read_line<Pixel::kBytes>(job, job.plane.rows.source(y, 0), 0, start, count);
    }
  }
  HIPCV_UNROLL
  for (int r = 0; r < kRowsOfAThread; ++r) {
    if (top + r < job.to.height) results[r].store(job.to.row(top + r) + start, count);
  }
}

bool mixes(const Axis& axis) {
  const int samples = subsampled(axis.out_pixels, axis.shift);
  for (int i = 0; i < samples && axis.shift != 0; ++i) {
    if (axis.source(i, 0) != axis.source(i, 1)) return true;
  }
  return false;
}

class DeviceWindow final : public Kernel {
 public:
  DeviceWindow(const Recipe& recipe, gpu::Stream& stream) : recipe_(recipe), stream_(stream) {
    for (const auto [first, count] : plane_groups(recipe.out.info())) {
      const bool has_means = mixes(recipe.planes[first].columns) || mixes(recipe.planes[first].rows);
      kernels_[first] = for_pixel_kind(recipe.out.plane(first), [=](auto kind) {
        using Pixel = decltype(kind);
        return has_means ? &make_rows<Pixel, Pixel::kChannels <= 2> : &make_rows<Pixel, false>;
      });
    }
  }

  Status run(const Frame& in, const Frame& out) const override {
    for (const auto [first, count] : plane_groups(recipe_.out.info())) {
      Jobs jobs{};
      for (int i = 0; i < count; ++i) jobs[i] = {recipe_.planes[first + i], in[first + i], out[first + i]};
      const gpu::Launch shape{{out[first].row_bytes(), out[first].height},
                              {kThreads.width * kBytes, kThreads.height * kRowsOfAThread},
                              kThreads,
                              count};
      HIPCV_TRY(gpu::launch(stream_, kernels_[first], shape, jobs));
    }
    return {};
  }

 private:
  Recipe recipe_;
  gpu::Stream& stream_;
  std::array<void (*)(Jobs), kMaxPlanes> kernels_{};
};

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  return std::make_unique<DeviceWindow>(recipe, stream);
}

}  // namespace hipcv::window
