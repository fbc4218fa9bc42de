// Code shared by the operators that paint on a frame: which pixels a sample covers, and blending.
#pragma once

#include <algorithm>

#include "common/image/color.hpp"

namespace hipcv::draw {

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
  int alpha_channel;  ///< Only packed RGB has one. Other formats with alpha have a plane for it.

  static Canvas of(const Layout& layout, int plane) {
    const FormatInfo& format = layout.info();
    const Subsampling subsampling = format.subsampling(format.shaping_component(plane));
    return {layout.size(), subsampling, layout.interlaced && subsampling.shift_y != 0, format.low_padding,
            format.has_alpha && !format.has_alpha_plane() ? format.components[kAlpha].offset : kNoAlpha};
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

/// A colour's sample values for each plane, in memory order.
using PlaneSamples = std::array<std::array<std::uint16_t, kMaxComponents>, kMaxPlanes>;

/// Returns a colour's sample values, with alpha opaque and padding at 255 whatever the colour's own alpha.
inline PlaneSamples opaque_samples(Argb color, const Layout& layout) {
  const std::array values = sample_values({color.value | kOpaqueBlack.value}, layout);
  PlaneSamples samples{};
  for (int c = 0; c < kMaxComponents; ++c) {
    const Component& place = layout.info().components[c];
    if (place.step != 0) samples[place.plane][place.offset] = static_cast<std::uint16_t>(values[c]);
  }
  return samples;
}

inline constexpr float kPerLevel = 1.0F / 255;

/// Returns the colour's weight in a straight-alpha "over" blend, onto a pixel whose alpha is `alpha_below`.
constexpr float share_over(float opacity, int alpha_below) {
  return opacity == 0 ? 0 : opacity / (opacity + static_cast<float>(alpha_below) * kPerLevel * (1 - opacity));
}

constexpr int blend(int below, int color, float share) {
  return round_to_even(static_cast<float>(below) + static_cast<float>(color - below) * share);
}

}  // namespace hipcv::draw
