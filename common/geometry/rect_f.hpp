// Boxes whose edges may lie between pixels.
#pragma once

#include "common/geometry/geometry.hpp"

namespace hipcv {

/// Covers [x, x + width) by [y, y + height).
struct RectF {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  static RectF of(const Rect& rect) {
    return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.width, 1.0 * rect.height};
  }
  static RectF between(Point low, Point high) { return {low.x, low.y, high.x - low.x, high.y - low.y}; }

  bool operator==(const RectF&) const = default;
  double right() const { return x + width; }
  double bottom() const { return y + height; }
  bool empty() const { return !(width > 0 && height > 0); }

  /// The smallest whole-pixel box that holds this one, within the range of bounded_box().
  Rect pixels() const;

  /// Rounds each edge to the nearest pixel boundary, but leaves at least one pixel each way.
  Rect nearest_pixels() const;

  /// Whether all four edges are on pixel boundaries.
  bool is_whole() const;
};

/// An edge this close to a pixel boundary counts as on it, so that rounding error never grows a box.
inline constexpr double kOnBoundary = 1e-6;

/// Returns the intersection. If there is none, its width or height is 0.
RectF intersect(const RectF& a, const RectF& b);

/// The smallest box that holds both.
RectF enclose(const RectF& a, const RectF& b);

/// Returns the axis-aligned bounding box of `box` after `map`. The map's horizon line must not cross `box`.
RectF transformed(const RectF& box, const Matrix3& map);

}  // namespace hipcv
