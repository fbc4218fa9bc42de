#include "common/geometry/geometry.hpp"

#include <cmath>
#include <set>

namespace hipcv {
namespace {

constexpr double kFar = 1 << 28;

int bounded(double coordinate) { return static_cast<int>(std::clamp(coordinate, -kFar, kFar)); }

/// Returns the runs of columns that `rects`, sorted by x, cover in rows [top, bottom). No rectangle may have
/// its top or bottom edge strictly inside those rows.
std::vector<Rect> runs_between(const std::vector<Rect>& rects, int top, int bottom) {
  std::vector<Rect> runs;
  for (const Rect& rect : rects) {
    if (rect.y > top || rect.bottom() < bottom) continue;
    if (runs.empty() || rect.x > runs.back().right()) runs.push_back({rect.x, top, 0, bottom - top});
    runs.back().width = std::max(runs.back().width, rect.right() - runs.back().x);
  }
  return runs;
}

}  // namespace

Rect bounded_box(double x, double y, double width, double height) {
  return {bounded(x), bounded(y), bounded(x + width) - bounded(x), bounded(y + height) - bounded(y)};
}

Rect with_margin(const Rect& box, double share) {
  constexpr double kRoundingError = 1e-6;
  const double across = std::ceil(box.width * share - kRoundingError);
  const double down = std::ceil(box.height * share - kRoundingError);
  return bounded_box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down);
}

std::vector<Rect> without_overlaps(std::vector<Rect> rects) {
  std::erase_if(rects, [](const Rect& rect) { return rect.empty(); });
  std::ranges::sort(rects, {}, &Rect::x);
  std::set<int> edges;
  for (const Rect& rect : rects) edges.insert({rect.y, rect.bottom()});

  std::vector<Rect> pieces;
  std::vector<Rect> above;  // The pieces that may still grow downwards
  for (auto top = edges.begin(); top != edges.end(); ++top) {
    std::vector<Rect> runs;
    if (std::next(top) != edges.end()) runs = runs_between(rects, *top, *std::next(top));
    for (const Rect& piece : above) {
      const auto run = std::ranges::lower_bound(runs, piece.x, {}, &Rect::x);
      if (run != runs.end() && run->x == piece.x && run->width == piece.width) {
        *run = enclose(piece, *run);
      } else {
        pieces.push_back(piece);
      }
    }
    above = std::move(runs);
  }
  return pieces;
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
  double determinant = 0;
  double magnitude = 0;  // The sum of the sizes of the determinant's terms
  for (int column = 0; column < 3; ++column) {
    determinant += m[column] * cofactor(0, column);
    magnitude += std::abs(m[column] * at(1, column + 1) * at(2, column + 2)) +
                 std::abs(m[column] * at(1, column + 2) * at(2, column + 1));
  }
  constexpr double kRoundingError = 1e-14;
  if (std::abs(determinant) <= kRoundingError * magnitude) return std::nullopt;
  Matrix3 result;
  for (int i = 0; i < 9; ++i) {
    result.m[i] = cofactor(i % 3, i / 3) / determinant + 0.0;  // Adding 0.0 turns -0 into 0
    if (!std::isfinite(result.m[i])) return std::nullopt;
  }
  return result;
}

}  // namespace hipcv
