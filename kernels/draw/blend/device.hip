// A block owns a tile of one plane, and finds the layers that touch it. A thread owns the same few pixels
// through all of those, so the layers need no barrier between them.
#include "common/gpu/pointwise.hpp"
#include "kernels/draw/blend/layer.hpp"
#include "kernels/draw/shape_tiles.hpp"

namespace hipcv::blend {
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

  static constexpr Size tile_size() { return {gpu::kRunThreads.width * kPixels, gpu::kRunThreads.height}; }

  /// Returns the part of this thread's pixels of `tile` that lies in `area`.
  static HIPCV_DEVICE PixelRun of(const Rect& tile, const Rect& area) {
    const int first = tile.x + gpu::thread_x() * kPixels;
    const int x = std::max(first, area.x);
    const int y = tile.y + gpu::thread_y();
    const int end = std::min(first + kPixels, area.x + area.width);
    return {x, y, y >= area.y && y < area.y + area.height ? std::max(end - x, 0) : 0};
  }

  HIPCV_DEVICE Rect area() const { return {x, y, pixels, 1}; }

  HIPCV_DEVICE gpu::Chunk<kBytes> load(const std::uint8_t* from) const {
    return gpu::Chunk<kBytes>::load(from, 0, pixels * Kind::kBytes);
  }
};

/// Loads the weights (mask or alpha) of `count` pixels of a row, which all lie inside the foreground.
template <int Most>
HIPCV_DEVICE gpu::Chunk<Most> load_weights(const Layer& layer, const Weights& from, int x, int y,
                                           int count = Most) {
  if (from.view.data == nullptr) return gpu::Chunk<Most>::of([](int /*i*/) { return 255; });
  const std::uint8_t* first = from.view.pixel(x - layer.picture.x, y - layer.picture.y) + from.channel;
  if (from.view.channels == 1) return gpu::Chunk<Most>::load(first, 0, count);
  return gpu::Chunk<Most>::of([&](int i) { return i < count ? first[4 * i] : 0; });
}

template <class Kind, bool Premultiplied>
HIPCV_DEVICE void blend_pixels(const Layer& layer, const PixelRun<Kind>& run) {
  using T = typename Kind::Sample;
  using Run = PixelRun<Kind>;
  constexpr int kChannels = Kind::kChannels;
  const auto below = run.load(layer.below.pixel(run.x, run.y));
  const auto over = run.load(layer.over_alike(run.x, run.y));
  const auto weights = load_weights<Run::kPixels>(layer, layer.weights, run.x, run.y, run.pixels);
  const auto coverage =
      Premultiplied ? load_weights<Run::kPixels>(layer, layer.coverage, run.x, run.y, run.pixels) : weights;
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
    if (kChannels != 3 && i % kChannels == layer.added_channel) {
      return clamped(round_to_even(value + gpu::to_float(layer.highest) * opacity), 0, layer.highest);
    }
    const float color = gpu::to_float(is_fourth ? 255 : gpu::value_of<T>(over, i, layer.over_padding));
    if (!Premultiplied) return round_to_even(value + (color - value) * share) << padding;
    const float black = gpu::to_float(layer.black);
    const float change =
        is_fourth ? (color - value) * opacity : ((color - black) - covered * (value - black)) * share;
    return clamped(round_to_even(value + change), 0, layer.highest) << padding;
  });
  result.store(layer.out.pixel(run.x, run.y), run.pixels * Kind::kBytes);
}

/// The same columns of the two rows of pixels that share a row of chroma.
template <int Bytes>
struct TwoRows {
  gpu::Chunk<Bytes> first;
  gpu::Chunk<Bytes> second;
};

/// Returns the sum, over the four pixels of chroma pixel `x`, of each one's weight times its sample.
template <class T, int Pixels, int Bytes>
HIPCV_DEVICE int weighted_sum(const TwoRows<Pixels>& weights, const TwoRows<Bytes>& samples, int x) {
  const auto column = [&](int i) {
    return weights.first.get(i) * samples.first.template get<T>(i) +
           weights.second.get(i) * samples.second.template get<T>(i);
  };
  return column(2 * x) + column(2 * x + 1);
}

/// Chroma is blended this many bytes at a time. A whole run would need too many registers.
constexpr int kChromaBytes = 8;

/// The fast version of Layer::chroma_at(), for the samples from chroma pixel (left, y) on. They must lie
/// wholly inside the foreground and the frame.
template <class Kind, bool Premultiplied>
HIPCV_DEVICE gpu::Chunk<kChromaBytes> blend_inner_chroma(const Layer& layer, int left, int y) {
  using Samples = gpu::Chunk<kChromaBytes>;
  using T = typename Kind::Sample;
  constexpr int kChannels = Kind::kChannels;
  constexpr int kWide = 2 * kChromaBytes / Kind::kBytes;
  const draw::Pair rows = layer.canvas.rows(y);
  const int padding = sizeof(T) == 1 ? 0 : layer.canvas.low_padding;
  const auto both_rows = [&](const Weights& from) {
    return TwoRows<kWide>{load_weights<kWide>(layer, from, 2 * left, rows.first),
                          load_weights<kWide>(layer, from, 2 * left, rows.second)};
  };
  const TwoRows<kWide> weights = both_rows(layer.weights);
  const TwoRows<kWide> coverage = Premultiplied ? both_rows(layer.coverage) : weights;
  const Samples below = Samples::load(layer.below.pixel(left, y), 0, kChromaBytes);
  const auto finish = [&](const auto& pull_at) {
    return gpu::chunk_of<T, kChromaBytes>([&](int i) {
      const int x = i / kChannels;
      const int total = weights.first.get(2 * x) + weights.first.get(2 * x + 1) + weights.second.get(2 * x) +
                        weights.second.get(2 * x + 1);
      const int value = gpu::value_of<T>(below, i, padding);
      const int pull = pull_at(i, total) - total * (Premultiplied ? layer.black : value);
      const int hidden = Premultiplied ? weighted_sum<std::uint8_t>(weights, coverage, x) : 0;
      return layer.finish_chroma<Premultiplied>(value, pull, hidden) << padding;
    });
  };
  if (!layer.over_is_full) {
    const Samples over = Samples::load(layer.over_alike(left, y), 0, kChromaBytes);
    return finish([&](int i, int total) { return total * gpu::value_of<T>(over, i, padding); });
  }
  constexpr int kBytes = kWide * sizeof(T);
  const auto load_row = [&](int c, int row) {
    return gpu::Chunk<kBytes>::load(layer.over[c].pixel(2 * left - layer.picture.x, row - layer.picture.y), 0,
                                    kBytes);
  };
  std::array<TwoRows<kBytes>, kChannels> over;
  HIPCV_UNROLL
  for (int c = 0; c < kChannels; ++c) over[c] = {load_row(c, rows.first), load_row(c, rows.second)};
  return finish(
      [&](int i, int /*total*/) { return weighted_sum<T>(weights, over[i % kChannels], i / kChannels); });
}

/// Returns whether the pixels of these chroma samples are all inside the foreground and the frame.
constexpr bool is_inner_chroma(const Layer& layer, const Rect& samples) {
  const int top = layer.canvas.rows(samples.y).first;
  // In interlaced video, either of the last two rows of samples can reach lowest.
  const int bottom = 1 + std::max(layer.canvas.rows(samples.bottom() - 1).second,
                                  layer.canvas.rows(std::max(samples.bottom() - 2, samples.y)).second);
  const Rect shown = intersect(layer.picture, {0, 0, layer.canvas.frame.width, layer.canvas.frame.height});
  return shown.contains({2 * samples.x, top, 2 * samples.width, bottom - top});
}

template <class Kind, bool Premultiplied>
HIPCV_DEVICE void blend_chroma(const Layer& layer, const PixelRun<Kind>& run) {
  using T = typename Kind::Sample;
  using Run = PixelRun<Kind>;
  if (run.pixels == Run::kPixels && is_inner_chroma(layer, run.area())) {
    HIPCV_KEEP_LOOP
    for (int x = run.x; x < run.x + Run::kPixels; x += kChromaBytes / Kind::kBytes) {
      blend_inner_chroma<Kind, Premultiplied>(layer, x, run.y).store(layer.out.pixel(x, run.y), kChromaBytes);
    }
    return;
  }
  const auto* below = reinterpret_cast<const T*>(layer.below.pixel(run.x, run.y));
  auto* out = reinterpret_cast<T*>(layer.out.pixel(run.x, run.y));
  const int padding = layer.canvas.low_padding;
  HIPCV_KEEP_LOOP
  for (int x = 0; x < run.pixels; ++x) {
    HIPCV_UNROLL
    for (int c = 0; c < Kind::kChannels; ++c) {
      const int i = x * Kind::kChannels + c;
      out[i] = static_cast<T>(layer.chroma_at<T, Premultiplied>(run.x + x, run.y, c, below[i] >> padding)
                              << padding);
    }
  }
}

/// Blends samples that all have the same opacity, with the roundings of blend_pixels() or blend_chroma().
template <class Kind, bool Subsampled>
HIPCV_DEVICE void fade_run(const Layer& layer, const PixelRun<Kind>& run) {
  const auto below = run.load(layer.below.pixel(run.x, run.y));
  const auto over = run.load(layer.over_alike(run.x, run.y));
  const float scale = Subsampled ? 0.25F * layer.scale : 255 * layer.scale;
  const auto result = gpu::chunk_of<std::uint8_t, PixelRun<Kind>::kBytes>([&](int i) {
    const float value = gpu::float_of<std::uint8_t>(below, i);
    const float pull = gpu::float_of<std::uint8_t>(over, i) - value;
    return round_to_even(value + (Subsampled ? pull * (4 * 255) : pull) * scale);
  });
  result.store(layer.out.pixel(run.x, run.y), run.pixels * Kind::kBytes);
}

template <class Kind>
constexpr bool kCanFade = sizeof(typename Kind::Sample) == 1 && Kind::kChannels != 4;

/// Returns whether fade_run() can blend these samples.
template <class Kind, bool Subsampled>
constexpr bool only_fades(const Layer& layer, const Rect& samples) {
  if (!kCanFade<Kind> || layer.weights.view.data != nullptr) return false;
  if (!Subsampled) return layer.added_channel == draw::Canvas::kNoAlpha;
  return !layer.over_is_full && is_inner_chroma(layer, samples);
}

template <class Kind, bool Subsampled, bool Premultiplied>
HIPCV_DEVICE void blend_run(const Layer& layer, const PixelRun<Kind>& run) {
  if (!Premultiplied && layer.copies) {
    run.load(layer.over_alike(run.x, run.y)).store(layer.out.pixel(run.x, run.y), run.pixels * Kind::kBytes);
  } else if (!Premultiplied && only_fades<Kind, Subsampled>(layer, run.area())) {
    fade_run<Kind, Subsampled>(layer, run);
  } else if constexpr (Subsampled) {
    blend_chroma<Kind, Premultiplied>(layer, run);
  } else {
    blend_pixels<Kind, Premultiplied>(layer, run);
  }
}

template <class Kind>
HIPCV_DEVICE Rect tile_in(const Rect& area) {
  constexpr Size kTile = PixelRun<Kind>::tile_size();
  return {area.x + gpu::block_x() * kTile.width, area.y + gpu::block_y() * kTile.height, kTile.width,
          kTile.height};
}

template <class Kind, bool Subsampled>
__global__ void __launch_bounds__(gpu::kRunThreadCount) blend_layers(const DeviceLayers all) {
  const Rect tile = tile_in<Kind>(all.area);
  const auto touches = [&](int index) { return !intersect(all.layers[index].area, tile).empty(); };
  draw::shape_tiles::for_each_touching(all.count, touches, [&](int index) {
    const Layer& layer = all.layers[index];
    const auto run = PixelRun<Kind>::of(tile, layer.area);
    if (run.pixels == 0) return;
    if (layer.is_premultiplied() && !layer.copies) {
      blend_run<Kind, Subsampled, true>(layer, run);
    } else {
      blend_run<Kind, Subsampled, false>(layer, run);
    }
  });
}

struct OnlyLayer {
  Layer layer;
  Rect area;
};

template <class Kind, bool Subsampled>
__global__ void __launch_bounds__(gpu::kRunThreadCount) blend_only_layer(const OnlyLayer only) {
  const auto run = PixelRun<Kind>::of(tile_in<Kind>(only.area), only.layer.area);
  if (run.pixels != 0) blend_run<Kind, Subsampled, false>(only.layer, run);
}

/// Fading has a kernel of its own because it needs far fewer registers, so more threads run at once.
template <class Kind, bool Subsampled>
__global__ void __launch_bounds__(gpu::kRunThreadCount) fade_only_layer(const OnlyLayer only) {
  const auto run = PixelRun<Kind>::of(tile_in<Kind>(only.area), only.layer.area);
  if (run.pixels != 0) fade_run<Kind, Subsampled>(only.layer, run);
}

template <class Kind, bool Subsampled>
Status launch_blend(const DeviceLayers& layers, const Layer& first, gpu::Stream& stream) {
  gpu::Launch launch = draw::shape_tiles::launch_for(1);
  launch.items = {layers.area.width, layers.area.height};
  launch.tile = PixelRun<Kind>::tile_size();
  if (layers.layers != nullptr) return gpu::launch(stream, blend_layers<Kind, Subsampled>, launch, layers);
  const OnlyLayer only{first, layers.area};
  if constexpr (kCanFade<Kind>) {
    if (!first.copies && only_fades<Kind, Subsampled>(first, first.area)) {
      return gpu::launch(stream, fade_only_layer<Kind, Subsampled>, launch, only);
    }
  }
  return gpu::launch(stream, blend_only_layer<Kind, Subsampled>, launch, only);
}

static_assert(gpu::kRunThreads == Size{draw::shape_tiles::kSide, draw::shape_tiles::kThreadRows});

}  // namespace

Status blend_on_device(DeviceLayers layers, const Layer& first, gpu::Stream& stream) {
  // Runs then start where the frame's own rows allow the widest accesses.
  const int skew = layers.area.x % 16;
  layers.area.x -= skew;
  layers.area.width += skew;
  return for_pixel_kind(first.out, [&](auto kind) {
    using Kind = decltype(kind);
    if constexpr (Kind::kChannels == 1) {
      if (first.is_subsampled()) return launch_blend<Kind, true>(layers, first, stream);
    }
    return launch_blend < Kind, Kind::kChannels == 2 > (layers, first, stream);
  });
}

}  // namespace hipcv::blend
