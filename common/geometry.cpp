#include "common/geometry.hpp"

#include <cmath>

namespace hipcv {
namespace {

constexpr double kFar = 1 << 28;

/// An edge this close to a pixel boundary is on it, so that rounding error never grows a box.
constexpr double kOnBoundary = 1e-6;

int bounded(double coordinate) { return static_cast<int>(std::clamp(coordinate, -kFar, kFar)); }

std::optional<Rect> clip(const Rect& box, Size frame) {
  const Rect bounds{0, 0, frame.width, frame.height};
  const Rect inside = intersect(box, bounds);
  const bool outside =
      box.empty() ? box.x > frame.width || box.y > frame.height || box.right() < 0 || box.bottom() < 0
                  : inside.empty();
  return outside ? std::nullopt : std::optional(inside);
}

}  // namespace

Rect bounded_box(double x, double y, double width, double height) {
  return {bounded(x), bounded(y), bounded(x + width) - bounded(x), bounded(y + height) - bounded(y)};
}

Matrix3 Matrix3::placing(Size from, const Rect& to) {
  const double scale_x = static_cast<double>(to.width) / from.width;
  const double scale_y = static_cast<double>(to.height) / from.height;
  return {{scale_x, 0, static_cast<double>(to.x), 0, scale_y, static_cast<double>(to.y), 0, 0, 1}};
}

Point Matrix3::operator()(Point point) const {
  const double depth = m[6] * point.x + m[7] * point.y + m[8];
  return {(m[0] * point.x + m[1] * point.y + m[2]) / depth, (m[3] * point.x + m[4] * point.y + m[5]) / depth};
}

Matrix3 Matrix3::operator*(const Matrix3& other) const {
  Matrix3 product{{}};
  for (int i = 0; i < 9; ++i) {
    for (int k = 0; k < 3; ++k) product.m[i] += m[i / 3 * 3 + k] * other.m[k * 3 + i % 3];
  }
  return product;
}

std::optional<Matrix3> Matrix3::inverse() const {
  const auto at = [this](int row, int column) { return m[row % 3 * 3 + column % 3]; };
  const auto cofactor = [&](int row, int column) {
    return at(row + 1, column + 1) * at(row + 2, column + 2) -
           at(row + 1, column + 2) * at(row + 2, column + 1);
  };
  const double determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
  Matrix3 result;
  for (int i = 0; i < 9; ++i) {
    result.m[i] = cofactor(i % 3, i / 3) / determinant + 0.0;  // The sum turns -0 into 0
    if (!std::isfinite(result.m[i])) return std::nullopt;
  }
  return result;
}

std::optional<Rect> map_box(const Rect& box, const Matrix3& map, Size from, Size to) {
  const std::optional<Rect> source = clip(box, from);
  if (!source) return std::nullopt;

  Point low{kFar, kFar};
  Point high{-kFar, -kFar};
  for (const double y : {source->y, source->bottom()}) {
    for (const double x : {source->x, source->right()}) {
      const Point corner = map({x, y});
      low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
      high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
  }
  const auto extent = [](double start, double end, double whole_start) {
    return end - start < kOnBoundary ? 0 : std::ceil(end - kOnBoundary) - whole_start;
  };
  const double x = std::floor(low.x + kOnBoundary);
  const double y = std::floor(low.y + kOnBoundary);
  return clip(bounded_box(x, y, extent(low.x, high.x, x), extent(low.y, high.y, y)), to);
}

}  // namespace hipcv
