#include "common/geometry/point_map.hpp"

#include <cmath>

#include "common/geometry/tracing.hpp"

namespace hipcv {

std::optional<Rect> PointMap::follow(const Rect& box) const {
  const std::optional<RectF> image = follow_exactly(*this, RectF::of(box));
  return image ? std::optional(image->pixels()) : std::nullopt;
}

std::optional<Point> PointMap::source_of(Point point) const {
  if (map) return map->source_of(point);
  const std::optional<Matrix3> backward = forward.inverse();
  if (!backward) return std::nullopt;
  const Point source = (*backward)(point);
  return std::isfinite(source.x + source.y) ? std::optional(source) : std::nullopt;
}

}  // namespace hipcv
