// What the back ends draw, and the arithmetic that they share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/kernel.hpp"

namespace hipcv::boxes {

/// A rectangle with a hole, which may be empty. Both are inside the frame.
struct Shape {
  Rect outer;
  Rect hole;
  /// For each plane, the colour's samples in memory order. Alpha and padding blend towards 255.
  std::array<std::array<std::uint16_t, kMaxComponents>, kMaxPlanes> samples;
  int alpha;
};

/// The two frame pixels, along one axis, that a plane's sample covers. They are equal if it covers one.
struct Pair {
  int first;
  int second;

  constexpr int count_within(int begin, int end) const {
    return static_cast<int>(first >= begin && first < end) +
           static_cast<int>(second >= begin && second < end);
  }
};

/// What drawing needs to know of a plane, besides its view.
struct Canvas {
  static constexpr int kNoAlpha = -1;

  Size frame;
  Subsampling subsampling;
  bool interlaced;
  int low_padding;
  int alpha_channel;

  static Canvas of(const Layout& layout, int plane) {
    const FormatInfo& format = layout.info();
    const Subsampling subsampling = format.subsampling(format.shaping_component(plane));
    return {layout.size(), subsampling, layout.interlaced && subsampling.shift_y != 0, format.low_padding,
            format.has_alpha ? format.components[kAlpha].offset : kNoAlpha};
  }

  constexpr Pair columns(int x) const {
    const int first = x << subsampling.shift_x;
    return {first, std::min(first + subsampling.shift_x, frame.width - 1)};
  }

  constexpr Pair rows(int y) const {
    const int first = interlaced ? 2 * y - y % 2 : y << subsampling.shift_y;
    const int second = first + (interlaced ? 2 : subsampling.shift_y);
    return {first, second < frame.height ? second : first};
  }

  /// The plane's samples that may cover a pixel of `area`. They can reach one row past the plane.
  constexpr Rect samples_under(const Rect& area) const {
    const int x = area.x >> subsampling.shift_x;
    const int y = interlaced ? area.y / 4 * 2 : area.y >> subsampling.shift_y;
    const int bottom =
        interlaced ? divide_up(area.bottom(), 4) * 2 : subsampled(area.bottom(), subsampling.shift_y);
    return {x, y, subsampled(area.right(), subsampling.shift_x) - x, bottom - y};
  }
};

inline constexpr int kFullCover = 4;

/// How much of a sample a shape covers, in quarters.
constexpr int cover(const Shape& shape, Pair columns, Pair rows) {
  const auto within = [&](const Rect& r) {
    return columns.count_within(r.x, r.right()) * rows.count_within(r.y, r.bottom());
  };
  return within(shape.outer) - within(shape.hole);
}

constexpr float opacity(const Shape& shape, int quarters) {
  return static_cast<float>(shape.alpha * quarters) / (255 * kFullCover);
}

inline constexpr float kPerLevel = 1.0F / 255;

/// The colour's share of the result, over a pixel that has an alpha of its own.
constexpr float share_over(float opacity, int alpha_below) {
  return opacity / (opacity + static_cast<float>(alpha_below) * kPerLevel * (1 - opacity));
}

constexpr int blend(int below, int color, float share) {
  return round_to_even(static_cast<float>(below) + static_cast<float>(color - below) * share);
}

/// Blends one pixel of a plane.
template <class Sample>
constexpr void blend_pixel(Sample* pixel, int channels,
                           const std::array<std::uint16_t, kMaxComponents>& color, float opacity,
                           const Canvas& canvas) {
  const float share =
      canvas.alpha_channel == Canvas::kNoAlpha ? opacity : share_over(opacity, pixel[canvas.alpha_channel]);
  for (int c = 0; c < channels; ++c) {
    const int blended =
        blend(pixel[c] >> canvas.low_padding, color[c], c == canvas.alpha_channel ? opacity : share);
    pixel[c] = static_cast<Sample>(blended << canvas.low_padding);
  }
}

/// Each kernel draws whatever `shapes` holds when it runs.
std::unique_ptr<Kernel> host_kernel(const std::vector<Shape>& shapes, const Layout& layout,
                                    const Executor& executor);
HIPCV_DEVICE_FACTORY std::unique_ptr<Kernel> device_kernel(const std::vector<Shape>& shapes,
                                                           const Layout& layout, gpu::Stream& stream);

}  // namespace hipcv::boxes
