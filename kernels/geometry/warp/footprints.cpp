#include "kernels/geometry/warp/footprints.hpp"

#include <cmath>
#include <limits>

#include "common/threads/thread_pool.hpp"

namespace hipcv::warp {
namespace {

/// An overlap of less than this many pixels is treated as rounding error in the positions.
constexpr double kOverlapEpsilon = 1.0 / 1024;

bool lies_within(const Rect& inner, const Rect& outer) { return intersect(inner, outer) == inner; }

}  // namespace

bool Footprints::Area::overlaps(const Area& other) const {
  return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
}

bool Footprints::Area::holds(const Area& other) const {
  return low.x < other.low.x && other.high.x < high.x && low.y < other.low.y && other.high.y < high.y;
}

void Footprints::Area::add(const Area& other) {
  low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
  high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
}

Footprints::Footprints(const TilePositions* tiles, std::span<const TileExtents> extents, Size size)
    : tiles_(tiles), size_(size) {
  const int across = divide_up(size.width, kCellSide);
  cells_.resize(static_cast<std::size_t>(across) * divide_up(size.height, kCellSide));
  for_each_in_parallel(static_cast<int>(cells_.size()), [&](int index) {
    const int left = index % across * kCellSide;
    const int row = index / across;
    const TileExtents& tile = extents[row * divide_up(size.width, kTileWidth) + left / kTileWidth];
    cells_[index] =
        cell_of(intersect({left, row * kCellSide, kCellSide, kCellSide}, {0, 0, size.width, size.height}),
                tile[left % kTileWidth / kCellSide]);
  });
}

Footprints::Cell Footprints::cell_of(const Rect& pixels, const CellExtent& extent) const {
  if (extent.low.x != kInvalidPosition && pixels.width > 1 && pixels.height > 1) {
    // Each pixel has a neighbour in the cell along both axes, so neither of its slopes exceeds twice the
    // longest step. Its footprint extends from its centre by half the sum of the two slopes.
    const double reach = 2.0 * extent.longest_step;
    const auto at = [](Position position, double offset) {
      return Point{(position.x + offset) / kOne + 0.5, (position.y + offset) / kOne + 0.5};
    };
    return {pixels, {at(extent.low, -reach), at(extent.high, reach)}};
  }
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  Cell cell{pixels, {{kInfinite, kInfinite}, {-kInfinite, -kInfinite}}};
  for (int y = pixels.y; y < pixels.bottom(); ++y) {
    for (int x = pixels.x; x < pixels.right(); ++x) {
      const std::optional<Area> shown = shown_by(x, y);
      if (shown) cell.shown.add(*shown);
      cell.has_holes = cell.has_holes || !shown;
    }
  }
  return cell;
}

std::optional<Point> Footprints::center(int x, int y) const {
  if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return std::nullopt;
  const TilePositions::Row& row =
      tiles_[y / kTileHeight * divide_up(size_.width, kTileWidth) + x / kTileWidth].rows[y % kTileHeight];
  if (row.x[x % kTileWidth] == kInvalidPosition) return std::nullopt;
  return Point{static_cast<double>(row.x[x % kTileWidth]) / kOne + 0.5,
               static_cast<double>(row.y[x % kTileWidth]) / kOne + 0.5};
}

/// Returns how far the source position moves per step from pixel (x, y), which must have one. It takes the
/// shorter of the forward and backward differences, to avoid one that crosses a discontinuity in the map.
Point Footprints::slope(int x, int y, int step_x, int step_y) const {
  const Point here = center(x, y).value_or(Point{});
  const auto length = [](Point step) { return std::abs(step.x) + std::abs(step.y); };
  std::optional<Point> shortest;
  for (const int sign : {1, -1}) {
    const std::optional<Point> next = center(x + sign * step_x, y + sign * step_y);
    if (!next) continue;
    const Point step{(next->x - here.x) * sign, (next->y - here.y) * sign};
    if (!shortest || length(step) < length(*shortest)) shortest = step;
  }
  return shortest.value_or(Point{});
}

std::optional<Footprints::Area> Footprints::shown_by(int x, int y) const {
  const std::optional<Point> here = center(x, y);
  if (!here) return std::nullopt;
  const Point across = slope(x, y, 1, 0);
  const Point down = slope(x, y, 0, 1);
  const Point reach{(std::abs(across.x) + std::abs(down.x)) / 2, (std::abs(across.y) + std::abs(down.y)) / 2};
  return Area{{here->x - reach.x, here->y - reach.y}, {here->x + reach.x, here->y + reach.y}};
}

/// Extends `found` over the `pixels` whose footprints overlap `wanted`. Only a row's first and last matter.
Rect Footprints::grow(Rect found, const Rect& pixels, const Area& wanted) const {
  const auto adds = [&](int x, int y) {
    const std::optional<Area> shown = found.contains(x, y) ? std::nullopt : shown_by(x, y);
    return shown && shown->overlaps(wanted);
  };
  for (int y = pixels.y; y < pixels.bottom(); ++y) {
    int first = pixels.x;
    while (first < pixels.right() && !adds(first, y)) ++first;
    if (first == pixels.right()) continue;
    int last = pixels.right() - 1;
    while (last > first && !adds(last, y)) --last;
    found = enclose(found, {first, y, last - first + 1, 1});
  }
  return found;
}

Rect Footprints::image_of(const Rect& box) const {
  const Point inset{box.width > 0 ? kOverlapEpsilon : -kOverlapEpsilon,
                    box.height > 0 ? kOverlapEpsilon : -kOverlapEpsilon};
  const Area wanted{{box.x + inset.x, box.y + inset.y}, {box.right() - inset.x, box.bottom() - inset.y}};
  Rect found;
  std::vector<Rect> undecided;
  for (const Cell& cell : cells_) {
    if (!cell.shown.overlaps(wanted)) continue;
    if (!cell.has_holes && wanted.holds(cell.shown)) {
      found = enclose(found, cell.pixels);
    } else {
      undecided.push_back(cell.pixels);
    }
  }
  for (const Rect& pixels : undecided) {
    if (!lies_within(pixels, found)) found = grow(found, pixels, wanted);
  }
  return found;
}

std::optional<Point> Footprints::source_of(Point point) const {
  const auto pixel = [](double at, int count) {
    return at > 0 ? static_cast<int>(std::min(at, count - 1.0)) : 0;
  };
  const int x = pixel(point.x, size_.width);
  const int y = pixel(point.y, size_.height);
  const std::optional<Point> here = center(x, y);
  if (!here) return std::nullopt;
  const Point across = slope(x, y, 1, 0);
  const Point down = slope(x, y, 0, 1);
  const Point within{point.x - x - 0.5, point.y - y - 0.5};
  return Point{here->x + across.x * within.x + down.x * within.y,
               here->y + across.y * within.x + down.y * within.y};
}

}  // namespace hipcv::warp
