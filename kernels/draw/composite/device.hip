#include "common/gpu/pointwise.hpp"
#include "kernels/draw/composite/layer.hpp"

namespace hipcv::composite {
namespace {

/// The bytes that one thread processes: a whole number of pixels, and a multiple of a wide load.
template <class Kind>
constexpr int kRunBytes = Kind::kChannels == 3 ? 12 : 16;

/// The pixels of one row that one thread processes.
template <class Kind>
struct PixelRun {
  static constexpr int kBytes = kRunBytes<Kind>;
  static constexpr int kPixels = kBytes / Kind::kBytes;

  int x;
  int y;
  int pixels;  ///< How many of the pixels are inside the area; may be 0

  static HIPCV_DEVICE PixelRun of(const Rect& area) {
    const int x = area.x + (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kPixels;
    const int y = area.y + gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
    return {x, y, y < area.bottom() ? clamped(area.right() - x, 0, int{kPixels}) : 0};
  }

  HIPCV_DEVICE gpu::Chunk<kBytes> load(const std::uint8_t* from) const {
    return gpu::Chunk<kBytes>::load(from, 0, pixels * Kind::kBytes);
  }
};

/// Loads the weights (mask or alpha) of `Count` pixels of a row. They are 0 outside the foreground.
template <int Count>
HIPCV_DEVICE gpu::Chunk<Count> load_weights(const Layer& layer, const Weights& from, int x, int y) {
  if (from.view.channels == 1 && layer.picture.contains({x, y, Count, 1})) {
    if (from.view.data == nullptr) return gpu::Chunk<Count>::of([](int /*i*/) { return 255; });
    return gpu::Chunk<Count>::load(from.view.pixel(x - layer.picture.x, y - layer.picture.y), 0, Count);
  }
  return gpu::Chunk<Count>::of([&](int i) { return layer.weight_at(from, x + i, y); });
}

template <class Kind, bool Premultiplied>
__global__ void __launch_bounds__(gpu::kRunThreadCount) blend_pixels(const Layer layer) {
  using T = typename Kind::Sample;
  using Run = PixelRun<Kind>;
  constexpr int kChannels = Kind::kChannels;
  const Run run = Run::of(layer.area);
  if (run.pixels == 0) return;
  const auto below = run.load(layer.below.pixel(run.x, run.y));
  const auto over = run.load(layer.over_alike(run.x, run.y));
  const auto weights = load_weights<Run::kPixels>(layer, layer.weights, run.x, run.y);
  const auto coverage =
      Premultiplied ? load_weights<Run::kPixels>(layer, layer.coverage, run.x, run.y) : weights;
  const int padding = sizeof(T) == 1 ? 0 : layer.canvas.low_padding;
  const auto result = gpu::chunk_of<T, Run::kBytes>([&](int i) {
    const int first = i - i % kChannels;
    const bool is_fourth = kChannels == 4 && i % kChannels == layer.fourth_channel;
    float share = gpu::to_float(weights.get(i / kChannels)) * layer.scale;
    const float covered = gpu::to_float(coverage.get(i / kChannels)) * draw::kPerLevel;
    const float opacity = Premultiplied ? share * covered : share;
    if (kChannels == 4 && !is_fourth && layer.canvas.alpha_channel != draw::Canvas::kNoAlpha) {
      const int alpha_below = layer.fourth_channel == 0 ? below.get(first) : below.get(first + kChannels - 1);
      share = Premultiplied ? gain_over(share, opacity, alpha_below) : draw::share_over(opacity, alpha_below);
    }
    const float value = gpu::to_float(gpu::value_of<T>(below, i, padding));
    const float color = gpu::to_float(is_fourth ? 255 : gpu::value_of<T>(over, i, layer.over_padding));
    if (!Premultiplied) return round_to_even(value + (color - value) * share) << padding;
    const float black = gpu::to_float(layer.black);
    const float change =
        is_fourth ? (color - value) * opacity : ((color - black) - covered * (value - black)) * share;
    return clamped(round_to_even(value + change), 0, layer.highest) << padding;
  });
  result.store(layer.out.pixel(run.x, run.y), run.pixels * Kind::kBytes);
}

/// The fast version of Layer::chroma_at(), for a run that lies wholly inside the foreground and the frame.
template <bool Premultiplied, class Kind>
HIPCV_DEVICE auto blend_inner_chroma(const Layer& layer, const PixelRun<Kind>& run,
                                     const gpu::Chunk<16>& below) {
  using T = typename Kind::Sample;
  constexpr int kChannels = Kind::kChannels;
  constexpr int kWide = 2 * PixelRun<Kind>::kPixels;
  const draw::Pair rows = layer.canvas.rows(run.y);
  const int padding = sizeof(T) == 1 ? 0 : layer.canvas.low_padding;
  const gpu::Chunk<16> alike = layer.over_is_full ? below : run.load(layer.over_alike(run.x, run.y));
  std::array<int, 16 / sizeof(T)> pulls{};
  std::array<int, 16 / sizeof(T)> hidden{};
  const auto base_of = [&](int i) {
    return Premultiplied ? layer.black : gpu::value_of<T>(below, i, padding);
  };
  HIPCV_UNROLL
  for (int r = 0; r < 2; ++r) {
    const int y = r == 0 ? rows.first : rows.second;
    const auto weights = load_weights<kWide>(layer, layer.weights, 2 * run.x, y);
    const auto coverage = Premultiplied ? load_weights<kWide>(layer, layer.coverage, 2 * run.x, y) : weights;
    HIPCV_UNROLL
    for (int c = 0; c < kChannels; ++c) {
      gpu::Chunk<kWide * sizeof(T)> full;
      if (layer.over_is_full) {
        full = decltype(full)::load(layer.over[c].pixel(2 * run.x - layer.picture.x, y - layer.picture.y), 0,
                                    sizeof full);
      }
      HIPCV_UNROLL
      for (int x = 0; x < kWide; ++x) {
        const int i = x / 2 * kChannels + c;
        const int color = layer.over_is_full ? full.template get<T>(x) : gpu::value_of<T>(alike, i, padding);
        pulls[i] += weights.get(x) * (color - base_of(i));
        if (Premultiplied) hidden[i] += weights.get(x) * coverage.get(x);
      }
    }
  }
  return gpu::chunk_of<T, 16>([&](int i) {
    return layer.finish_chroma<Premultiplied>(gpu::value_of<T>(below, i, padding), pulls[i], hidden[i])
           << padding;
  });
}

template <class Kind, bool Premultiplied>
__global__ void __launch_bounds__(gpu::kRunThreadCount) blend_chroma(const Layer layer) {
  using T = typename Kind::Sample;
  using Run = PixelRun<Kind>;
  const Run run = Run::of(layer.area);
  if (run.pixels == 0) return;
  const draw::Pair rows = layer.canvas.rows(run.y);
  const Rect shown = intersect(layer.picture, {0, 0, layer.canvas.frame.width, layer.canvas.frame.height});
  if (shown.contains({2 * run.x, rows.first, 2 * Run::kPixels, rows.second - rows.first + 1})) {
    return blend_inner_chroma<Premultiplied>(layer, run, run.load(layer.below.pixel(run.x, run.y)))
        .store(layer.out.pixel(run.x, run.y), 16);
  }
  const auto* below = reinterpret_cast<const T*>(layer.below.pixel(run.x, run.y));
  auto* out = reinterpret_cast<T*>(layer.out.pixel(run.x, run.y));
  const int padding = layer.canvas.low_padding;
  for (int x = 0; x < run.pixels; ++x) {
    HIPCV_UNROLL
    for (int c = 0; c < Kind::kChannels; ++c) {
      const int i = x * Kind::kChannels + c;
      out[i] = static_cast<T>(layer.chroma_at<T, Premultiplied>(run.x + x, run.y, c, below[i] >> padding)
                              << padding);
    }
  }
}

}  // namespace

Status blend_on_device(const Layer& layer, gpu::Stream& stream) {
  return for_pixel_kind(layer.out, [&](auto kind) {
    using Kind = decltype(kind);
    void (*kernel)(Layer) = nullptr;
    if constexpr (Kind::kChannels != 2) {
      kernel = layer.is_premultiplied() ? blend_pixels<Kind, true> : blend_pixels<Kind, false>;
    }
    if constexpr (Kind::kChannels <= 2) {
      if (layer.is_subsampled()) {
        kernel = layer.is_premultiplied() ? blend_chroma<Kind, true> : blend_chroma<Kind, false>;
      }
    }
    const Size threads = gpu::kRunThreads;
    return gpu::launch(stream, kernel,
                       {{layer.area.width, layer.area.height},
                        {threads.width * PixelRun<Kind>::kPixels, threads.height},
                        threads},
                       layer);
  });
}

}  // namespace hipcv::composite
