#include "common/geometry/tracing.hpp"

#include <cmath>
#include <limits>

namespace hipcv {
namespace {

/// Clips a box to the frame, or returns nothing if it is outside. An empty box is kept if it touches.
std::optional<RectF> clip(const RectF& box, Size frame) {
  const RectF inside = intersect(box, {0, 0, 1.0 * frame.width, 1.0 * frame.height});
  const bool outside =
      box.empty() ? box.x > frame.width || box.y > frame.height || box.right() < 0 || box.bottom() < 0
                  : inside.empty();
  return outside ? std::nullopt : std::optional(inside);
}

/// A point in homogeneous coordinates. Clipping before the perspective divide also works across a horizon.
using Homogeneous = std::array<double, 3>;

/// A convex polygon, with room for a quadrilateral after four clips, even with worst-case rounding.
struct Polygon {
  std::array<Homogeneous, 20> corners{};
  int count = 0;

  void add(const Homogeneous& corner) { corners[count++] = corner; }

  /// Clips the polygon to the half-plane where the dot product with `side` is not negative.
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

/// Maps `box` through `sign * map`, and clips it to the frame. A matrix and its negative are the same map,
/// and each sign gives the part of the box on one side of the horizon.
Polygon visible_image(const RectF& box, const Matrix3& map, double sign, Size frame) {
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

/// The fast path, with no polygons, for a map that keeps boxes axis-aligned. Returns nothing for other maps,
/// or if the mapped box is very thin or not wholly inside the frame.
std::optional<RectF> upright_image_inside(const Matrix3& map, const RectF& box, Size frame) {
  const auto& m = map.m;
  if (!map.is_affine() || m[8] != 1 || ((m[1] != 0 || m[3] != 0) && (m[0] != 0 || m[4] != 0))) {
    return std::nullopt;
  }
  const Point a{m[0] * box.x + m[1] * box.y + m[2], m[3] * box.x + m[4] * box.y + m[5]};
  const Point b{m[0] * box.right() + m[1] * box.bottom() + m[2],
                m[3] * box.right() + m[4] * box.bottom() + m[5]};
  const RectF image =
      RectF::between({std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)});
  constexpr double kThinnest = 4 * kOnBoundary;
  const bool is_inside =
      image.x >= 0 && image.y >= 0 && image.right() <= frame.width && image.bottom() <= frame.height;
  return is_inside && image.width > kThinnest && image.height > kThinnest ? std::optional(image)
                                                                          : std::nullopt;
}

std::optional<RectF> image_through(const Matrix3& map, const RectF& box, Size frame) {
  if (const std::optional<RectF> image = upright_image_inside(map, box, frame)) return image;
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  Point low{kInfinite, kInfinite};
  Point high{-kInfinite, -kInfinite};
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
  const auto inside = [&](Point point) {
    return Point{std::clamp<double>(point.x, 0, frame.width), std::clamp<double>(point.y, 0, frame.height)};
  };
  const RectF image = RectF::between(inside(low), inside(high));
  return image.pixels().empty() && !box.empty() ? std::nullopt : std::optional(image);
}

/// The copies of a picture that a border makes along one axis. Copy 0 is the picture itself.
struct Tiling {
  Border border;
  int length;

  double step() const { return border == Border::reflect101 ? std::max(length - 1, 1) : length; }
  double copies_to_reach(double distance) const {
    return std::max(std::ceil((distance - kOnBoundary) / step()), 0.0);
  }

  /// The factor and the offset that take a position into a copy.
  std::pair<double, double> map(int copy) const {
    if (border == Border::wrap || copy % 2 == 0) return {1, copy * step()};
    return {-1, (copy + 1) * step() + (border == Border::reflect101 ? 1 : 0)};
  }
};

/// Returns the bounding box of the output in input coordinates, or nothing if it is unbounded or unknown.
std::optional<RectF> area_shown(const PointMap& motion) {
  const std::optional<Matrix3> backward = motion.map ? std::nullopt : motion.forward.inverse();
  if (!backward) return std::nullopt;
  const auto& m = backward->m;
  const auto [width, height] = motion.to;
  for (const auto& [x, y] : {std::pair{width, 0}, {0, height}, {width, height}}) {
    if (!((m[6] * x + m[7] * y + m[8]) * m[8] > 0)) return std::nullopt;  // The horizon is in view
  }
  return transformed(RectF::of({0, 0, width, height}), *backward);
}

}  // namespace

std::optional<RectF> follow_exactly(const PointMap& motion, const RectF& box) {
  const std::optional<RectF> source = clip(box, motion.from);
  if (!source) return std::nullopt;
  if (!motion.map) return image_through(motion.forward, *source, motion.to);
  const Rect image = motion.map->image_of(source->pixels());
  if (image.empty()) return std::nullopt;
  const bool is_point = source->width == 0 && source->height == 0;
  return RectF::of(is_point ? Rect{image.x + image.width / 2, image.y + image.height / 2} : image);
}

std::optional<std::vector<PointMap>> border_copies(const PointMap& motion, Border border, int most) {
  std::vector<PointMap> copies;
  if (border == Border::constant || border == Border::replicate) return copies;
  const std::optional<RectF> shown = area_shown(motion);
  if (!shown) return std::nullopt;
  const Tiling across{border, motion.from.width};
  const Tiling down{border, motion.from.height};
  const Point before{across.copies_to_reach(-shown->x), down.copies_to_reach(-shown->y)};
  const Point after{across.copies_to_reach(shown->right() - across.length),
                    down.copies_to_reach(shown->bottom() - down.length)};
  if (!((before.x + 1 + after.x) * (before.y + 1 + after.y) - 1 <= most)) return std::nullopt;
  for (int row = -static_cast<int>(before.y); row <= after.y; ++row) {
    for (int column = -static_cast<int>(before.x); column <= after.x; ++column) {
      if (row == 0 && column == 0) continue;
      const auto [factor_x, offset_x] = across.map(column);
      const auto [factor_y, offset_y] = down.map(row);
      copies.push_back({motion.forward * Matrix3{{factor_x, 0, offset_x, 0, factor_y, offset_y, 0, 0, 1}},
                        motion.from, motion.to});
    }
  }
  return copies;
}

}  // namespace hipcv
