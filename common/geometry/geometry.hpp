// Rectangles and homographies. Here (0, 0) is the top-left corner of a frame, not a pixel's centre.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace hipcv {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Covers [x, x + width) by [y, y + height).
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
  constexpr int right() const { return x + width; }
  constexpr int bottom() const { return y + height; }
  constexpr bool empty() const { return width <= 0 || height <= 0; }
  constexpr bool contains(int px, int py) const {
    return px >= x && px < right() && py >= y && py < bottom();
  }
  constexpr bool contains(const Rect& other) const {
    return other.x >= x && other.right() <= right() && other.y >= y && other.bottom() <= bottom();
  }
};

/// Returns the intersection. If there is none, its width or height is 0.
constexpr Rect intersect(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.right(), b.right()) - x, 0),
          std::max(std::min(a.bottom(), b.bottom()) - y, 0)};
}

/// The smallest rectangle that holds both.
constexpr Rect enclose(const Rect& a, const Rect& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

/// Makes a Rect from untrusted numbers. Edges are clamped to +-2^28, far past any frame, so sums fit an int.
Rect bounded_box(double x, double y, double width, double height);

/// Grows a box by `share` of its width left and right, and of its height above and below, rounded up.
Rect with_margin(const Rect& box, double share);

/// Returns rectangles that cover exactly the same area as `rects`, and do not overlap.
std::vector<Rect> without_overlaps(std::vector<Rect> rects);

struct Point {
  double x = 0;
  double y = 0;
};

/// A row-major 3x3 matrix that acts on columns (x, y, 1).
struct Matrix3 {
  std::array<double, 9> m{1, 0, 0, 0, 1, 0, 0, 0, 1};

  bool operator==(const Matrix3&) const = default;

  static Matrix3 shift(double x, double y) { return {{1, 0, x, 0, 1, y, 0, 0, 1}}; }

  /// The map that stretches a frame of size `from` over `to`.
  static Matrix3 placing(Size from, const Rect& to);

  constexpr bool is_affine() const { return m[6] == 0 && m[7] == 0; }

  Point operator()(Point point) const;

  /// Returns the map that applies `other` first, and then this matrix.
  Matrix3 operator*(const Matrix3& other) const;

  /// Returns the inverse, or nothing if the matrix is not finite or is singular to within rounding.
  std::optional<Matrix3> inverse() const;
};

}  // namespace hipcv
