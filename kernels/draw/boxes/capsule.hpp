// A line with round ends, and the arithmetic that the host and device kernels share for it.
#pragma once

#include <cmath>
#include <optional>

#include "kernels/draw/canvas.hpp"

namespace hipcv::boxes {

/// A pixel's coverage is `reach` less the distance from its centre to a segment, clamped to [0, 1].
struct Capsule {
  float x;  ///< (x, y) is the segment's middle, less half a pixel so that whole numbers are pixel centres
  float y;
  float along_x;  ///< (along_x, along_y) is its direction, and has length 1
  float along_y;
  float half_length;
  float reach;
  float opacity;  ///< That of a covered pixel
  float slope;    ///< How far the segment moves across for each row down
  float spread;   ///< How far along a row coverage can lie from the segment

  /// Returns the capsule of the part of a stroke that is near the frame, or nothing if it cannot show.
  static std::optional<Capsule> of(Point from, Point to, double width, int alpha, Size frame);

  /// Returns a rectangle that holds every pixel with any coverage.
  Rect bounds() const;

  constexpr float coverage(int column, int row) const {
    const float right = static_cast<float>(column) - x;
    const float down = static_cast<float>(row) - y;
    const float past = std::max(fabsf(right * along_x + down * along_y) - half_length, 0.0F);
    const float aside = right * along_y - down * along_x;
    return clamped(reach - sqrtf(past * past + aside * aside), 0.0F, 1.0F);
  }

  /// Returns the opacity of a sample, which is the mean over its pixels.
  constexpr float opacity_at(draw::Pair columns, draw::Pair rows, Subsampling subsampling) const {
    const auto down_column = [&](int at) {
      return subsampling.shift_y == 0 ? coverage(at, rows.first)
                                      : coverage(at, rows.first) + coverage(at, rows.second);
    };
    float sum = down_column(columns.first);
    if (subsampling.shift_x != 0) sum += down_column(columns.second);
    return sum * opacity_per_pixel(subsampling);
  }

  constexpr float opacity_per_pixel(Subsampling subsampling) const {
    return opacity / static_cast<float>(1 << (subsampling.shift_x + subsampling.shift_y));
  }

  /// Returns the columns of `area` in which any of its rows can have coverage, with all its rows.
  constexpr Rect narrowed(const Rect& area) const {
    const float top = x + slope * (static_cast<float>(area.y) - y);
    const float bottom = x + slope * (static_cast<float>(area.bottom() - 1) - y);
    const auto within = [&](float column) {
      return static_cast<int>(clamped(column, static_cast<float>(area.x), static_cast<float>(area.right())));
    };
    const int begin = within(std::min(top, bottom) - spread + 1);
    return {begin, area.y, within(std::max(top, bottom) + spread + 1) - begin, area.height};
  }
};

}  // namespace hipcv::boxes
