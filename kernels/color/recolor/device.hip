#include "common/gpu/lanes.hpp"
#include "kernels/color/recolor/recipe.hpp"

namespace hipcv::recolor {
namespace {

constexpr Size kThreads{32, 8};
constexpr int kGroups = 4;  ///< Each thread handles this many pixels or, with subsampling, chroma samples

struct RecolorJob {
  Frame in;
  Frame out;
  Rect area;
  Rect groups;
  int planes;
  bool alpha_first;
  bool has_two_rows;
  bool interlaced;
  int low_padding;
  Recipe recipe;

  HIPCV_DEVICE int x() const {
    return groups.x + (gpu::block_x() * kThreads.width + gpu::thread_x()) * kGroups;
  }
  HIPCV_DEVICE int y() const { return groups.y + gpu::block_y() * kThreads.height + gpu::thread_y(); }
  HIPCV_DEVICE int count() const { return y() < groups.bottom() ? groups.right() - x() : 0; }

  HIPCV_DEVICE int finished(float value, int channel) const {
    return round_to_even(clamp_within(value, recipe.low[channel], recipe.high[channel])) << low_padding;
  }

  /// Loads the thread's groups from a plane that has one pixel for each group.
  template <int PixelBytes>
  HIPCV_DEVICE auto load(int plane) const {
    return gpu::Chunk<kGroups * PixelBytes>::load(in[plane].row(y()) + x() * PixelBytes, 0,
                                                  count() * PixelBytes);
  }

  template <int Bytes>
  HIPCV_DEVICE void store(const gpu::Chunk<Bytes>& pixels, int plane) const {
    pixels.store(out[plane].row(y()) + x() * (Bytes / kGroups), count() * (Bytes / kGroups));
  }
};

/// Recolours a format with no subsampling. `Bytes` is a packed pixel's size, or 1 for three planes.
template <Path Way, int Bytes>
__global__ void __launch_bounds__(kThreads.width* kThreads.height) recolor_pixels(const RecolorJob job) {
  if (job.count() <= 0) return;
  using Channel = gpu::Chunk<kGroups>;
  std::array<Channel, Bytes == 4 ? 4 : 3> channels;
  if constexpr (Bytes == 1) {
    channels = {job.load<1>(0), job.load<1>(1), job.load<1>(2)};
  } else {
    channels = gpu::deinterleave<Bytes>(job.load<Bytes>(0));
  }
  if constexpr (Bytes == 4) {
    if (job.alpha_first) channels = {channels[1], channels[2], channels[3], channels[0]};
  }
  std::array<Triple, kGroups> colors;
  HIPCV_UNROLL
  for (int i = 0; i < kGroups; ++i) {
    const auto value = [&](int c) { return gpu::to_float(channels[c].get(i)); };
    colors[i] = job.recipe.recolored<Way>({value(0), value(1), value(2)});
  }
  HIPCV_UNROLL
  for (int c = 0; c < 3; ++c) {
    channels[c] = Channel::of([&](int i) { return job.finished(colors[i][c], c); });
    if constexpr (Bytes == 1) job.store(channels[c], c);
  }
  if constexpr (Bytes == 4) {
    if (job.alpha_first) channels = {channels[3], channels[0], channels[1], channels[2]};
  }
  if constexpr (Bytes != 1) job.store(gpu::interleave(channels), 0);
}

/// Recolours three planes of 16-bit samples, with no subsampling.
template <Path Way>
__global__ void __launch_bounds__(kThreads.width* kThreads.height) recolor_words(const RecolorJob job) {
  if (job.count() <= 0) return;
  const std::array<gpu::Chunk<2 * kGroups>, 3> channels{job.load<2>(0), job.load<2>(1), job.load<2>(2)};
  std::array<Triple, kGroups> colors;
  HIPCV_UNROLL
  for (int i = 0; i < kGroups; ++i) {
    const auto value = [&](int c) { return gpu::to_float(channels[c].template get<std::uint16_t>(i)); };
    colors[i] = job.recipe.recolored<Way>({value(0), value(1), value(2)});
  }
  HIPCV_UNROLL
  for (int c = 0; c < 3; ++c) {
    job.store(gpu::chunk_of<std::uint16_t, 2 * kGroups>([&](int i) { return job.finished(colors[i][c], c); }),
              c);
  }
}

template <class T>
using Luma = gpu::Chunk<2 * kGroups * sizeof(T)>;

/// Stores the part of `luma` that is inside the area, which may start at the chunk's second pixel.
template <class T>
HIPCV_DEVICE void store_luma(const RecolorJob& job, const Luma<T>& luma, int y) {
  constexpr int kSize = sizeof(T);
  if (y < job.area.y || y >= job.area.bottom()) return;
  const int left = std::max(2 * job.x(), job.area.x);
  const int right = std::min(2 * (job.x() + kGroups), job.area.right());
  const auto shifted = Luma<T>::shuffle(luma, [](int i) { return (i + kSize) % (2 * kGroups * kSize); });
  (left == 2 * job.x() ? luma : shifted).store(job.out[0].row(y) + left * kSize, (right - left) * kSize);
}

template <Path Way, class T>
__global__ void __launch_bounds__(kThreads.width* kThreads.height) recolor_subsampled(const RecolorJob job) {
  if (job.count() <= 0) return;
  constexpr int kSize = sizeof(T);
  const auto value = [&](const auto& chunk, int i) {
    return gpu::to_float(gpu::value_of<T>(chunk, i, job.low_padding));
  };
  using Pairs = gpu::Chunk<2 * kGroups * kSize>;
  using Planar = gpu::Chunk<kGroups * kSize>;
  Pairs chroma;
  if (job.planes == 2) {
    chroma = job.load<2 * kSize>(1);
  } else {
    const std::array<Planar, 2> planes{job.load<kSize>(1), job.load<kSize>(2)};
    chroma =
        gpu::chunk_of<T, 2 * kGroups * kSize>([&](int i) { return planes[i % 2].template get<T>(i / 2); });
  }

  const std::array rows = job.has_two_rows ? luma_rows(job.y(), job.in[0].height, job.interlaced)
                                           : std::array<int, 2>{job.y(), job.y()};
  const int pixels = job.in[0].width - 2 * job.x();
  const auto load_luma = [&](int y) {
    return Luma<T>::load(job.in[0].row(y) + 2 * job.x() * kSize, 0,
                         std::min(pixels, 2 * job.count()) * kSize);
  };
  const std::array<Luma<T>, 2> lumas{load_luma(rows[0]), load_luma(rows[1])};
  std::array<float, 2 * kGroups> sums{};
  HIPCV_UNROLL
  for (int row = 0; row < 2; ++row) {
    if (row == 1 && !job.has_two_rows) break;
    std::array<int, 2 * kGroups> results;
    HIPCV_UNROLL
    for (int i = 0; i < 2 * kGroups; ++i) {
      const float luma = i % 2 == 1 && i == pixels ? value(lumas[row], i & ~1) : value(lumas[row], i);
      const Triple color = job.recipe.recolored<Way>({luma, value(chroma, i & ~1), value(chroma, i | 1)});
      results[i] = job.finished(color[0], 0);
      sums[i & ~1] += color[1];
      sums[i | 1] += color[2];
    }
    store_luma<T>(job, gpu::chunk_of<T, 2 * kGroups * kSize>([&](int i) { return results[i]; }), rows[row]);
  }

  chroma = gpu::chunk_of<T, 2 * kGroups * kSize>(
      [&](int i) { return job.finished(sums[i] * (job.has_two_rows ? 0.25F : 0.5F), 1 + i % 2); });
  if (job.planes == 2) return job.store(chroma, 1);
  HIPCV_UNROLL
  for (int c = 0; c < 2; ++c) {
    job.store(Planar::shuffle(chroma, [c](int i) { return (2 * (i / kSize) + c) * kSize + i % kSize; }),
              1 + c);
  }
}

class DeviceRecolor final : public RoiKernel {
 public:
  DeviceRecolor(const Recipe& recipe, const Layout& layout, gpu::Stream& stream)
      : recipe_(recipe), layout_(layout), stream_(stream) {}

  Status run(const Frame& in, const Frame& out, const Rect& area) const override {
    const FormatInfo& format = layout_.info();
    const auto kernel = with_path(recipe_.path, [&](auto way) {
      constexpr Path kWay = decltype(way)::value;
      if (format.depth > 8 && !format.is_subsampled()) return &recolor_words<kWay>;
      if (format.depth > 8) return &recolor_subsampled<kWay, std::uint16_t>;
      if (format.is_subsampled()) return &recolor_subsampled<kWay, std::uint8_t>;
      return format.planes() == 3 ? &recolor_pixels<kWay, 1>
             : format.has(kAlpha) ? &recolor_pixels<kWay, 4>
                                  : &recolor_pixels<kWay, 3>;
    });
    const Rect groups = samples_of(area, layout_, format.planes() - 1);
    return gpu::launch(
        stream_, kernel,
        {{groups.width, groups.height}, {kThreads.width * kGroups, kThreads.height}, kThreads},
        RecolorJob{in, out, area, groups, format.planes(), format.components[kAlpha].offset == 0,
                   format.chroma.shift_y != 0, layout_.interlaced, format.low_padding, recipe_});
  }

 private:
  Recipe recipe_;
  Layout layout_;
  gpu::Stream& stream_;
};

}  // namespace

PlannedRoi device_kernel(const Recipe& recipe, const Layout& layout, gpu::Stream& stream) {
  return std::make_unique<DeviceRecolor>(recipe, layout, stream);
}

}  // namespace hipcv::recolor
