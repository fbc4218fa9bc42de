// One plane's part of a blend, and the arithmetic that the back ends share.
#pragma once

#include "common/exec/kernel.hpp"
#include "common/exec/stage.hpp"
#include "kernels/draw/canvas.hpp"

namespace hipcv::blend {

/// A weight from 0 to 255 for each pixel of the foreground.
struct Weights {
  View view{};  ///< Byte `channel` of each pixel is its weight. With no data, all weights are 255.
  int channel = 0;
};

/// Returns what premultiplied colour is multiplied by, over a pixel whose alpha is `alpha_below`. `opacity`
/// is `fade` times the foreground's alpha.
constexpr float gain_over(float fade, float opacity, int alpha_below) {
  const float total = opacity + static_cast<float>(alpha_below) * draw::kPerLevel * (1 - opacity);
  return total == 0 ? 0 : fade / total;
}

struct Layer {
  View below;
  View out;
  draw::Canvas canvas;
  Rect area;     ///< The samples to write
  Rect picture;  ///< Where the foreground is, in pixels and not clipped
  /// The foreground: one view in this plane's layout or, if `over_is_full`, a full-size view per channel.
  std::array<View, 2> over;
  bool over_is_full;
  bool copies;  ///< The foreground's samples replace the background's as they are.
  int over_padding;
  Weights weights;
  int fourth_channel;  ///< Alpha or padding, which blends towards 255; or Canvas::kNoAlpha
  int added_channel;   ///< An alpha channel that gains the foreground's opacity; or Canvas::kNoAlpha
  float scale;         ///< Converts a weight to an opacity

  // These are for a premultiplied foreground, whose colour and alpha `weights` and `scale` both fade.
  Weights coverage;  ///< The alpha that the colours were multiplied by. It has no data if they were not.
  int black;         ///< The value of black in this plane
  int highest;       ///< The largest value that a sample can have

  constexpr bool is_premultiplied() const { return coverage.view.data != nullptr; }
  constexpr bool is_subsampled() const { return canvas.subsampling.shift_x != 0; }

  constexpr int weight_at(const Weights& from, int x, int y) const {
    if (!picture.contains(x, y)) return 0;
    return from.view.data != nullptr ? from.view.pixel(x - picture.x, y - picture.y)[from.channel] : 255;
  }

  /// Returns the foreground's pixel for sample (x, y), where the foreground has this plane's layout.
  constexpr const std::uint8_t* over_alike(int x, int y) const {
    return over[0].pixel(x - (picture.x >> canvas.subsampling.shift_x),
                         y - (picture.y >> canvas.subsampling.shift_y));
  }

  /// Finishes a chroma sample whose background is `value`. `pull` and `hidden` are weighted sums over its
  /// four pixels: of the foreground less `value` or, if premultiplied, less black; and of the coverage.
  template <bool Premultiplied>
  constexpr int finish_chroma(int value, int pull, int hidden) const {
    auto change = static_cast<float>(pull);
    if (Premultiplied) {
      change -= static_cast<float>(hidden) * draw::kPerLevel * static_cast<float>(value - black);
    }
    const int result = round_to_even(static_cast<float>(value) + change * (0.25F * scale));
    return Premultiplied ? clamped(result, 0, highest) : result;
  }

  /// Returns the blended value of channel `c` of chroma sample (x, y), whose background is `value`.
  template <class T, bool Premultiplied>
  constexpr int chroma_at(int x, int y, int c, int value) const {
    const draw::Pair columns = canvas.columns(x);
    const draw::Pair rows = canvas.rows(y);
    int pull = 0;
    int hidden = 0;
    for (int i = 0; i < 4; ++i) {
      const int column = i % 2 == 0 ? columns.first : columns.second;
      const int row = i < 2 ? rows.first : rows.second;
      const int weight = weight_at(weights, column, row);
      if (weight == 0) continue;
      const std::uint8_t* sample = over_is_full ? over[c].pixel(column - picture.x, row - picture.y)
                                                : over_alike(x, y) + c * sizeof(T);
      pull += weight * ((read<T>(sample) >> over_padding) - (Premultiplied ? black : value));
      if (Premultiplied) hidden += weight * weight_at(coverage, column, row);
    }
    return finish_chroma<Premultiplied>(value, pull, hidden);
  }

  /// Reads a sample from an address that may be unaligned.
  template <class T>
  static constexpr int read(const std::uint8_t* sample) {
    return sizeof(T) == 1 ? sample[0] : sample[0] | sample[1] << 8;
  }
};

/// A thread needs this much scratch to blend: a row of weights, and then those again for each of four
/// channels.
inline constexpr int kScratchRowBytes = kMaxFrameSide + 64;
inline constexpr int kScratchBytes = 5 * kScratchRowBytes;

/// Blends some of the rows of a layer's area.
inline simd::Dispatch<void(const Layer& layer, Rows rows, std::uint8_t* scratch)> blend_on_host;

/// The layers of one plane, in device memory.
struct DeviceLayers {
  const Layer* layers;  ///< This is null for a single layer that is not premultiplied.
  int count;
  Rect area;  ///< It holds the areas of them all.
};

/// Blends the layers, in order, with one launch. `first` is the host's copy of the first.
HIPCV_DEVICE_FACTORY Status blend_on_device(DeviceLayers layers, const Layer& first, gpu::Stream& stream);

}  // namespace hipcv::blend
