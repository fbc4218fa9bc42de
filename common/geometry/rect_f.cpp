#include "common/geometry/rect_f.hpp"

#include <cmath>

namespace hipcv {

Rect RectF::pixels() const {
  const auto span = [](double start, double length) {
    const double first = std::floor(start + kOnBoundary);
    return std::pair(first, length < kOnBoundary ? 0 : std::ceil(start + length - kOnBoundary) - first);
  };
  const auto [left, across] = span(x, width);
  const auto [top, down] = span(y, height);
  return bounded_box(left, top, across, down);
}

Rect RectF::nearest_pixels() const {
  const Point corner{std::round(x), std::round(y)};
  return bounded_box(corner.x, corner.y, std::max(std::round(right()) - corner.x, 1.0),
                     std::max(std::round(bottom()) - corner.y, 1.0));
}

bool RectF::is_whole() const {
  return std::ranges::all_of(std::array{x, y, right(), bottom()},
                             [](double edge) { return std::abs(edge - std::round(edge)) <= kOnBoundary; });
}

RectF intersect(const RectF& a, const RectF& b) {
  const double x = std::max(a.x, b.x);
  const double y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.right(), b.right()) - x, 0.0),
          std::max(std::min(a.bottom(), b.bottom()) - y, 0.0)};
}

RectF enclose(const RectF& a, const RectF& b) {
  return RectF::between({std::min(a.x, b.x), std::min(a.y, b.y)},
                        {std::max(a.right(), b.right()), std::max(a.bottom(), b.bottom())});
}

RectF transformed(const RectF& box, const Matrix3& map) {
  const auto image = [&](double x, double y) {
    const Point point = map({x, y});
    return RectF{point.x, point.y};
  };
  return enclose(enclose(image(box.x, box.y), image(box.right(), box.y)),
                 enclose(image(box.x, box.bottom()), image(box.right(), box.bottom())));
}

}  // namespace hipcv
