#include "common/simd/rows.hpp"
#include "kernels/draw/blend/layer.hpp"
#include "kernels/draw/canvas_simd.hpp"
#include "kernels/draw/groups_simd.hpp"

HIPCV_SIMD_BEGIN(blend)

using draw::HWY_NAMESPACE::load_groups;
using draw::HWY_NAMESPACE::share_over;
using draw::HWY_NAMESPACE::store_groups;

/// The SIMD version of gain_over() in layer.hpp.
HWY_INLINE F32 gains_over(F32 fade, F32 opacity, F32 alpha_below) {
  const F32 total = opacity + alpha_below * hn::Set(kF32, draw::kPerLevel) * (hn::Set(kF32, 1) - opacity);
  return hn::IfThenZeroElse(total == hn::Zero(kF32), fade / total);
}

/// Returns the weights (mask or alpha) of frame row `y`, from the foreground's left edge. They may be written
/// to `spare`, which must have kScratchRowBytes.
const std::uint8_t* weights_of(const Layer& layer, const Weights& weights, int y, std::uint8_t* spare) {
  const Rect& picture = layer.picture;
  const bool is_inside = y >= picture.y && y < picture.bottom();
  if (!is_inside || weights.view.data == nullptr) {
    return static_cast<const std::uint8_t*>(std::memset(spare, is_inside ? 255 : 0, picture.width));
  }
  const std::uint8_t* row = weights.view.row(y - picture.y);
  if (weights.view.channels == 1) return row;
  for_each_vector<kVectorBytes>(picture.width, [&](int x, auto extent) HIPCV_INLINE {
    auto channels = load_pixels<std::uint8_t, 4>(row + 4 * x, extent);
    store(weights.channel == 0 ? channels[0] : channels[3], spare + x);
  });
  return spare;
}

/// Loads the weights of one vector of samples, as floats in the order of word_part(), times `unit`.
template <class T, class Extent>
HWY_INLINE auto load_weights(const std::uint8_t* from, F32 unit, Extent extent) {
  U8 given = hn::Zero(kU8);
  if constexpr (sizeof(T) == 1) {
    given = load(kU8, from, extent);
  } else {
    const hn::ScalableTag<T> d;
    given = hn::BitCast(kU8, hn::PromoteTo(d, load(hn::Rebind<std::uint8_t, decltype(d)>(), from, extent)));
  }
  return array_of<kWidening<T>>([&](auto i)
                                    HIPCV_INLINE { return to_floats(word_part<T, i>(given, 0)) * unit; });
}

/// Returns the foreground's shares over a background that has this alpha.
template <class T, bool Premultiplied, class Shares, class Below>
HWY_INLINE Shares shares_over(const Shares& shares, const Shares& opacities, Below& below,
                              int alpha_channel) {
  const U8 alpha = hn::BitCast(kU8, alpha_channel == 0 ? below.front() : below.back());
  return array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
    const F32 alpha_below = to_floats(word_part<T, i>(alpha, 0));
    return Premultiplied ? gains_over(shares[i], opacities[i], alpha_below)
                         : share_over(opacities[i], alpha_below);
  });
}

template <class Kind, bool Premultiplied>
void blend_row(const Layer& layer, int y, std::uint8_t* spare) {
  using T = typename Kind::Sample;
  constexpr int kChannels = Kind::kChannels;
  const hn::ScalableTag<T> d;
  const Rect& area = layer.area;
  const int skipped = area.x - layer.picture.x;
  const std::uint8_t* weights = weights_of(layer, layer.weights, y, spare) + skipped;
  const std::uint8_t* coverage =
      Premultiplied ? weights_of(layer, layer.coverage, y, spare + kScratchRowBytes) + skipped : weights;
  const std::uint8_t* over = layer.over_alike(area.x, y);
  const std::uint8_t* below = layer.below.pixel(area.x, y);
  std::uint8_t* out = layer.out.pixel(area.x, y);
  const int padding = layer.canvas.low_padding;
  const int over_padding = layer.over_padding;
  const int fourth = layer.fourth_channel;
  const int added = layer.added_channel;
  const F32 opaque = hn::Set(kF32, static_cast<float>(layer.highest));
  const bool has_alpha = kChannels == 4 && layer.canvas.alpha_channel != draw::Canvas::kNoAlpha;
  const F32 scale = hn::Set(kF32, layer.scale);
  const F32 black = hn::Set(kF32, static_cast<float>(layer.black));
  const F32 most =
      hn::Set(kF32, static_cast<float>(Premultiplied ? layer.highest : std::numeric_limits<T>::max()));

  for_each_vector<kLanes<T>>(area.width, [&](int x, auto extent) HIPCV_INLINE {
    const int at = x * Kind::kBytes;
    prefetch<kVectorBytes * kChannels>(over + at);
    prefetch<kVectorBytes * kChannels>(below + at);
    prefetch<kVectorBytes * kChannels>(out + at);
    auto lower = load_pixels<T, kChannels>(below + at, extent);
    auto upper = load_pixels<T, kChannels>(over + at, extent);
    auto shares = load_weights<T>(weights + x, scale, extent);
    auto opacities = shares;
    auto covered = shares;
    if (Premultiplied) {
      covered = load_weights<T>(coverage + x, hn::Set(kF32, draw::kPerLevel), extent);
      unrolled<kWidening<T>>([&](auto i) HIPCV_INLINE { opacities[i] = shares[i] * covered[i]; });
    }
    if (has_alpha) shares = shares_over<T, Premultiplied>(shares, opacities, lower, fourth);
    unrolled<kChannels>([&](auto c) HIPCV_INLINE {
      const bool is_fourth = kChannels == 4 && int{c} == fourth;
      const bool adds = kChannels != 3 && int{c} == added;
      const U8 color = is_fourth ? hn::Set(kU8, 255) : hn::BitCast(kU8, upper[c]);
      auto blended = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
        const F32 value = to_floats(word_part<T, i>(hn::BitCast(kU8, lower[c]), padding));
        if (adds) return round_within(value + opaque * opacities[i], hn::Zero(kF32), opaque);
        const F32 front = to_floats(word_part<T, i>(color, over_padding));
        const F32 change =
            Premultiplied && !is_fourth ? (front - black) - covered[i] * (value - black) : front - value;
        return round_within(value + change * (is_fourth ? opacities[i] : shares[i]), hn::Zero(kF32), most);
      });
      lower[c] = hn::BitCast(d, join_word_parts<T>(blended, padding));
    });
    store_pixels(lower, out + at, extent);
  });
}

/// Returns (over * weight + below * (255 - weight)) / 255, rounded. No such quotient is near a half, so it is
/// what blend_row() gives in floats.
HWY_INLINE U8 mix_bytes(U8 below, U8 over, U8 weights) {
  const U8 signs = hn::Set(kU8, 0x80);
  const auto finish = [](U8 shares, U8 samples) HIPCV_INLINE {
    const U16 sum = hn::BitCast(kU16, add_byte_products(shares, hn::BitCast(kI16, samples))) +
                    hn::Set(kU16, 128 * 255 + 128);
    return hn::BitCast(kI16, hn::MulHigh(sum, hn::Set(kU16, 257)));
  };
  const U8 rest = hn::Not(weights);
  return narrow_blocks(
      finish(hn::InterleaveLower(kU8, weights, rest), hn::InterleaveLower(kU8, over ^ signs, below ^ signs)),
      finish(hn::InterleaveUpper(kU8, weights, rest), hn::InterleaveUpper(kU8, over ^ signs, below ^ signs)));
}

/// A fast path for blend_row(): 8-bit samples, no fade, straight colours and no alpha in the plane.
template <int Channels>
void blend_byte_row(const Layer& layer, int y, std::uint8_t* spare) {
  const Rect& area = layer.area;
  const std::uint8_t* weights = weights_of(layer, layer.weights, y, spare) + area.x - layer.picture.x;
  const std::uint8_t* over = layer.over_alike(area.x, y);
  const std::uint8_t* below = layer.below.pixel(area.x, y);
  std::uint8_t* out = layer.out.pixel(area.x, y);
  const int bytes = area.width * Channels;
  if constexpr (Channels > 1) {
    std::uint8_t* repeated = spare + kScratchRowBytes;
    for_each_vector<kVectorBytes>(area.width, [&](int x, auto extent) HIPCV_INLINE {
      const U8 given = load(kU8, weights + x, extent);
      store_pixels(array_of<Channels>([&](auto /*c*/) HIPCV_INLINE { return given; }),
                   repeated + x * Channels);
    });
    weights = repeated;
  }
  const U8 padding = repeat_word(Channels == 4 ? 0xffU << 8 * layer.fourth_channel : 0);
  for_each_vector<kVectorBytes>(bytes, [&](int x, auto extent) HIPCV_INLINE {
    prefetch(over + x);
    prefetch(below + x);
    prefetch(out + x);
    if (Channels == 1) prefetch(weights + x);
    store(mix_bytes(load(kU8, below + x, extent), load(kU8, over + x, extent) | padding,
                    load(kU8, weights + x, extent)),
          out + x, extent);
  });
}

/// Does what Layer::finish_chroma() does for straight colours, in 16-bit lanes. `total` is the sum of each
/// sample's four weights.
HWY_INLINE I16 mix_chroma(I16 below, I16 over, I16 total, F32 scale) {
  const I16 pull = over - below;
  const I16 even = broadcast_pair(-1, 0);
  const auto rounded = [&](I16 weights, I32 values) HIPCV_INLINE {
    const F32 change = to_floats(add_pair_products(hn::Zero(kI32), pull, weights)) * scale;
    return hn::BitCast(kI32, to_floats(values) + change + hn::Set(kF32, 0x1.8p23F));
  };
  const I32 first = rounded(total & even, hn::BitCast(kI32, below & even));
  const I32 second = rounded(hn::AndNot(even, total), hn::ShiftRight<16>(hn::BitCast(kI32, below)));
  return hn::OddEven(hn::BitCast(kI16, hn::ShiftLeft<16>(second)), hn::BitCast(kI16, first));
}

/// A fast path for blend_chroma_row(): 8-bit straight colours in the plane's own layout. It blends `count`
/// samples of row `y`, from `begin`. `weights` are the two rows of weights for those.
template <int Channels>
void blend_chroma_bytes(const Layer& layer, int y, int begin, int count,
                        std::array<const std::uint8_t*, 2> weights) {
  const hn::Rebind<std::uint8_t, decltype(kI16)> half;
  const std::uint8_t* over = layer.over_alike(begin, y);
  const std::uint8_t* below = layer.below.pixel(begin, y);
  std::uint8_t* out = layer.out.pixel(begin, y);
  const F32 scale = hn::Set(kF32, 0.25F * layer.scale);
  for_each_vector<kLanes<std::int16_t>>(count, [&](int x, auto extent) HIPCV_INLINE {
    const int at = x * Channels;
    prefetch(over + at);
    prefetch(below + at);
    prefetch(out + at);
    const I16 total = add_byte_pairs(hn::BitCast(kU8, load(kU16, weights[0] + 2 * x, extent))) +
                      add_byte_pairs(hn::BitCast(kU8, load(kU16, weights[1] + 2 * x, extent)));
    if constexpr (Channels == 1) {
      const I16 mixed = mix_chroma(hn::PromoteTo(kI16, load(half, below + at, extent)),
                                   hn::PromoteTo(kI16, load(half, over + at, extent)), total, scale);
      store(hn::DemoteTo(half, mixed), out + at, extent);
    } else {
      const U16 lower = load(kU16, below + at, extent);
      const U16 upper = load(kU16, over + at, extent);
      const auto first = [](U16 pairs)
                             HIPCV_INLINE { return hn::BitCast(kI16, pairs & hn::Set(kU16, 0xff)); };
      const auto second = [](U16 pairs) HIPCV_INLINE { return hn::BitCast(kI16, hn::ShiftRight<8>(pairs)); };
      store(mix_chroma(first(lower), first(upper), total, scale) |
                hn::ShiftLeft<8>(mix_chroma(second(lower), second(upper), total, scale)),
            out + at, extent);
    }
  });
}

/// Blends one chroma pixel without vectors, if it is in the layer's area.
template <class T, int Channels, bool Premultiplied>
void blend_chroma_pixel(const Layer& layer, int x, int y) {
  if (x < layer.area.x || x >= layer.area.right()) return;
  const int padding = layer.canvas.low_padding;
  for (int c = 0; c < Channels; ++c) {
    const int value = Layer::read<T>(layer.below.pixel(x, y) + c * sizeof(T)) >> padding;
    const auto sample = static_cast<T>(layer.chroma_at<T, Premultiplied>(x, y, c, value) << padding);
    std::memcpy(layer.out.pixel(x, y) + c * sizeof(T), &sample, sizeof sample);
  }
}

/// The SIMD version of Layer::chroma_at(), for one row. The sample at each end may have only one of its
/// columns inside the foreground, so it takes the scalar path.
template <class T, int Channels, bool Premultiplied>
void blend_chroma_row(const Layer& layer, int y, std::uint8_t* spare) {
  constexpr int kBytes = Channels * sizeof(T);
  const Rect& picture = layer.picture;
  const int padding = layer.canvas.low_padding;
  const int begin = subsampled(std::max(picture.x, 0), 1);
  const int end = std::max(std::min(picture.right(), layer.canvas.frame.width) / 2, begin);
  for (const int x : {begin - 1, end}) blend_chroma_pixel<T, Channels, Premultiplied>(layer, x, y);

  const draw::Pair rows = layer.canvas.rows(y);
  const int skipped = 2 * begin - picture.x;
  const auto both_rows = [&](const Weights& from, std::uint8_t* room) {
    return std::array{weights_of(layer, from, rows.first, room) + skipped,
                      weights_of(layer, from, rows.second, room + kScratchRowBytes) + skipped};
  };
  const std::array weights = both_rows(layer.weights, spare);
  if constexpr (sizeof(T) == 1 && !Premultiplied) {
    if (!layer.over_is_full) return blend_chroma_bytes<Channels>(layer, y, begin, end - begin, weights);
  }
  const std::array coverage =
      Premultiplied ? both_rows(layer.coverage, spare + 2 * kScratchRowBytes) : weights;
  const auto full_row = [&](int c, int r) {
    return layer.over[c].pixel(
        skipped, clamped((r == 0 ? rows.first : rows.second) - picture.y, 0, picture.height - 1));
  };
  const std::uint8_t* below = layer.below.pixel(begin, y);
  std::uint8_t* out = layer.out.pixel(begin, y);
  const F32 scale = hn::Set(kF32, 0.25F * layer.scale);
  const I32 black = hn::Set(kI32, layer.black);
  const F32 most =
      hn::Set(kF32, static_cast<float>(Premultiplied ? layer.highest : std::numeric_limits<T>::max()));
  const auto blend = [&](const auto& pull_at) HIPCV_INLINE {
    for_each_vector<kLanes<float>>(end - begin, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(below + x * kBytes);
      prefetch(out + x * kBytes);
      auto values = load_groups<T, Channels>(below + x * kBytes, padding, extent);
      auto given = array_of<2>(
          [&](auto r) HIPCV_INLINE { return load_groups<std::uint8_t, 2>(weights[r] + 2 * x, 0, extent); });
      const I32 total = given[0][0] + given[0][1] + given[1][0] + given[1][1];
      I32 hidden = hn::Zero(kI32);
      if (Premultiplied) {
        unrolled<2>([&](auto r) HIPCV_INLINE {
          auto covered = load_groups<std::uint8_t, 2>(coverage[r] + 2 * x, 0, extent);
          hidden = hidden + given[r][0] * covered[0] + given[r][1] * covered[1];
        });
      }
      unrolled<Channels>([&](auto c) HIPCV_INLINE {
        F32 change =
            to_floats(pull_at(x, c, given, total, extent) - total * (Premultiplied ? black : values[c]));
        if (Premultiplied) {
          change = change - to_floats(hidden) * hn::Set(kF32, draw::kPerLevel) * to_floats(values[c] - black);
        }
        values[c] = round_within(to_floats(values[c]) + change * scale, hn::Zero(kF32), most);
      });
      store_groups<T>(values, padding, out + x * kBytes, extent);
    });
  };
  if constexpr (sizeof(T) == 2 || Premultiplied) {
    if (!layer.over_is_full) {
      const std::uint8_t* over = layer.over_alike(begin, y);
      return blend([&](int x, auto c, auto& /*given*/, I32 total, auto extent) HIPCV_INLINE {
        return total * load_groups<T, Channels>(over + x * kBytes, padding, extent)[c];
      });
    }
  }
  const auto over = array_of<2 * Channels>([&](auto i) HIPCV_INLINE { return full_row(i / 2, i % 2); });
  blend([&](int x, auto c, auto& given, I32 /*total*/, auto extent) HIPCV_INLINE {
    auto upper = load_groups<T, 2>(over[2 * c] + 2 * x * sizeof(T), 0, extent);
    auto lower = load_groups<T, 2>(over[2 * c + 1] + 2 * x * sizeof(T), 0, extent);
    return given[0][0] * upper[0] + given[0][1] * upper[1] + given[1][0] * lower[0] + given[1][1] * lower[1];
  });
}

template <bool Premultiplied>
auto choose_blend(const Layer& layer) {
  return for_pixel_kind(layer.out, [&](auto kind) HWY_ATTR {
    using Kind = decltype(kind);
    if constexpr (Kind::kChannels == 1) {
      return layer.is_subsampled() ? blend_chroma_row<typename Kind::Sample, 1, Premultiplied>
                                   : blend_row<Kind, Premultiplied>;
    } else if constexpr (Kind::kChannels == 2) {
      return blend_chroma_row<typename Kind::Sample, 2, Premultiplied>;
    } else {
      return blend_row<Kind, Premultiplied>;
    }
  });
}

void copy_row(const Layer& layer, int y, std::uint8_t* /*spare*/) {
  const Rect& area = layer.area;
  copy_bytes(layer.over_alike(area.x, y), layer.out.pixel(area.x, y), area.width * layer.out.pixel_bytes(),
             layer.over[0].row_stride);
}

void blend_on_host(const Layer& layer, Rows rows, std::uint8_t* scratch) {
  auto blend = layer.is_premultiplied() ? choose_blend<true>(layer) : choose_blend<false>(layer);
  if (layer.copies) {
    blend = copy_row;
  } else if (layer.out.type == SampleType::u8 && !layer.is_subsampled() && !layer.is_premultiplied() &&
             layer.scale == draw::kPerLevel && layer.canvas.alpha_channel == draw::Canvas::kNoAlpha &&
             layer.added_channel == draw::Canvas::kNoAlpha) {
    blend = layer.out.channels == 1   ? blend_byte_row<1>
            : layer.out.channels == 3 ? blend_byte_row<3>
                                      : blend_byte_row<4>;
  }
  for (int y = rows.begin; y < rows.end; ++y) blend(layer, y, scratch);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(blend, blend_on_host)
