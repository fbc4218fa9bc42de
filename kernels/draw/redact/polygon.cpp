#include "kernels/draw/redact/polygon.hpp"

#include <cmath>

#include "common/geometry/rect_f.hpp"

namespace hipcv::redact {
namespace {

constexpr int kLargestCoordinate = 1000000;

std::vector<Point> corners_in(std::span<const double> coordinates) {
  std::vector<Point> corners;
  for (std::size_t i = 0; i < coordinates.size(); i += 2) {
    corners.push_back({coordinates[i], coordinates[i + 1]});
  }
  return corners;
}

/// Returns runs, which may overlap, of the pixels in row `y` that an edge passes through or that are inside.
std::vector<Extent> touched_in_row(const std::vector<Point>& corners, int y, int width) {
  std::vector<Extent> runs;
  const auto add = [&](double a, double b) {
    const Extent run{std::max(static_cast<int>(std::floor(std::min(a, b) + kOnBoundary)), 0),
                     std::min(static_cast<int>(std::ceil(std::max(a, b) - kOnBoundary)), width)};
    if (run.begin < run.end) runs.push_back(run);
  };
  std::vector<std::pair<double, int>> crossings;  // Of the row's middle, with the edge's direction
  Point from = corners.back();
  for (const Point& to : corners) {
    const double top = std::min(from.y, to.y);
    const double bottom = std::max(from.y, to.y);
    const auto x_at = [&](double height) {
      return std::lerp(from.x, to.x, (std::clamp(height, top, bottom) - from.y) / (to.y - from.y));
    };
    if (top < y + 1 && bottom > y) top == bottom ? add(from.x, to.x) : add(x_at(y), x_at(y + 1));
    if (top <= y + 0.5 && bottom > y + 0.5) crossings.emplace_back(x_at(y + 0.5), to.y > from.y ? 1 : -1);
    from = to;
  }
  std::ranges::sort(crossings);
  int winding = 0;
  for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
    winding += crossings[i].second;
    if (winding != 0) add(crossings[i].first, crossings[i + 1].first);
  }
  return runs;
}

}  // namespace

Status Polygon::check(std::span<const double> coordinates) {
  if (coordinates.size() % 2 != 0 || coordinates.size() < 6) {
    return fail(
        "polygon has ", coordinates.size(),
        " numbers, but needs an x and a y for each of three or more corners, as in <0,0, 90,0, 50,70>");
  }
  if (coordinates.size() > 2 * kMostCorners) {
    return fail("polygon has ", coordinates.size() / 2, " corners, and the limit is ", kMostCorners);
  }
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (std::abs(coordinates[i]) <= kLargestCoordinate) continue;
    return fail("item ", i + 1, " of polygon is not a number from -", kLargestCoordinate, " to ",
                kLargestCoordinate);
  }
  if (std::ranges::all_of(coordinates, [](double value) { return value >= 0 && value <= 1; })) {
    return fail("polygon lies within one pixel. Give its corners in pixels, not as fractions of the frame");
  }
  const std::vector<Point> corners = corners_in(coordinates);
  const auto offset = [&](const Point& corner) {
    return Point{corner.x - corners[0].x, corner.y - corners[0].y};
  };
  const auto distance = [&](const Point& corner) { return std::hypot(offset(corner).x, offset(corner).y); };
  const Point far = offset(std::ranges::max(corners, {}, distance));
  const auto is_in_line = [&](const Point& corner) {
    return std::abs(offset(corner).x * far.y - offset(corner).y * far.x) <= kOnBoundary;
  };
  if (std::ranges::all_of(corners, is_in_line)) {
    return fail("polygon has no area: its corners lie on one line");
  }
  return {};
}

Polygon Polygon::of(std::span<const double> coordinates, Size frame) {
  const std::vector<Point> corners = corners_in(coordinates);
  Polygon polygon{{}, {}, {0}};
  std::vector<Extent>& runs = polygon.runs;
  for (int y = 0; y < frame.height; ++y) {
    std::vector<Extent> touched = touched_in_row(corners, y, frame.width);
    std::ranges::sort(touched, {}, &Extent::begin);
    for (const Extent& run : touched) {
      if (std::ssize(runs) == polygon.starts.back() || run.begin > runs.back().end) runs.push_back(run);
      runs.back().end = std::max(runs.back().end, run.end);
      polygon.area = enclose(polygon.area, Rect{run.begin, y, run.end - run.begin, 1});
    }
    polygon.starts.push_back(static_cast<int>(runs.size()));
  }
  return polygon;
}

}  // namespace hipcv::redact
