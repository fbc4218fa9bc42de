#include "common/motion.hpp"

#include <cmath>
#include <limits>

namespace hipcv {
namespace {

/// An edge this close to a pixel boundary is on it, so that rounding error never grows a box.
constexpr double kOnBoundary = 1e-6;

std::optional<Rect> clip(const Rect& box, Size frame) {
  const Rect inside = intersect(box, {0, 0, frame.width, frame.height});
  const bool outside =
      box.empty() ? box.x > frame.width || box.y > frame.height || box.right() < 0 || box.bottom() < 0
                  : inside.empty();
  return outside ? std::nullopt : std::optional(inside);
}

/// A point before the division by its last number. Cutting shapes here also works across a horizon.
using Homogeneous = std::array<double, 3>;

/// A convex shape with room for what four cuts can add to a quadrilateral, even with rounding against it.
struct Polygon {
  std::array<Homogeneous, 20> corners{};
  int count = 0;

  void add(const Homogeneous& corner) { corners[count++] = corner; }

  /// The part whose product with `side` is not negative.
  Polygon cut(const Homogeneous& side) const {
    const auto height = [&](const Homogeneous& p) {
      return p[0] * side[0] + p[1] * side[1] + p[2] * side[2];
    };
    Polygon kept;
    for (int i = 0; i < count; ++i) {
      const Homogeneous& a = corners[i];
      const Homogeneous& b = corners[(i + 1) % count];
      if (height(a) >= 0) kept.add(a);
      if ((height(a) >= 0) == (height(b) >= 0)) continue;
      const double share = height(a) / (height(a) - height(b));
      kept.add({std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share), std::lerp(a[2], b[2], share)});
    }
    return kept;
  }
};

/// A matrix and its negative are one map. Each shows the part of the box that is on one side of the horizon.
Polygon visible_image(const Rect& box, const Matrix3& map, double sign, Size frame) {
  Polygon image;
  for (const auto& [x, y] :
       {std::pair{box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}}) {
    const auto row = [&, x = x, y = y](int first) {
      return sign * (map.m[first] * x + map.m[first + 1] * y + map.m[first + 2]);
    };
    image.add({row(0), row(3), row(6)});
  }
  constexpr double kSlack = kOnBoundary / 2;
  return image.cut({1, 0, kSlack})
      .cut({-1, 0, frame.width + kSlack})
      .cut({0, 1, kSlack})
      .cut({0, -1, frame.height + kSlack});
}

std::optional<Rect> image_through(const Matrix3& map, const Rect& box, Size frame) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  Point low{kEndless, kEndless};
  Point high{-kEndless, -kEndless};
  for (const double sign : {1, -1}) {
    if (map.is_affine() && sign * map.m[8] < 0) continue;
    const Polygon image = visible_image(box, map, sign, frame);
    for (int i = 0; i < image.count; ++i) {
      const auto [x, y, depth] = image.corners[i];
      low = {std::fmin(low.x, x / depth), std::fmin(low.y, y / depth)};
      high = {std::fmax(high.x, x / depth), std::fmax(high.y, y / depth)};
    }
  }
  if (!std::isfinite(low.x + low.y + high.x + high.y)) return std::nullopt;
  const Point first{std::floor(low.x + kOnBoundary), std::floor(low.y + kOnBoundary)};
  const auto extent = [](double start, double end, double whole_start) {
    return end - start < kOnBoundary ? 0 : std::ceil(end - kOnBoundary) - whole_start;
  };
  const Rect image =
      bounded_box(first.x, first.y, extent(low.x, high.x, first.x), extent(low.y, high.y, first.y));
  return image.empty() && !box.empty() ? std::nullopt : clip(image, frame);
}

}  // namespace

std::optional<Rect> Motion::follow(const Rect& box) const {
  const std::optional<Rect> source = clip(box, from);
  if (!source) return std::nullopt;
  if (!map) return image_through(forward, *source, to);
  const Rect image = map->image_of(*source);
  if (image.empty()) return std::nullopt;
  return source->width == 0 && source->height == 0
             ? Rect{image.x + image.width / 2, image.y + image.height / 2}
             : image;
}

std::optional<Point> Motion::source_of(Point point) const {
  if (map) return map->source_of(point);
  const std::optional<Matrix3> backward = forward.inverse();
  if (!backward) return std::nullopt;
  const Point source = (*backward)(point);
  return std::isfinite(source.x + source.y) ? std::optional(source) : std::nullopt;
}

}  // namespace hipcv
