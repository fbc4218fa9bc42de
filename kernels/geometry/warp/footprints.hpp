// What part of the source each pixel of a map shows: the way for boxes and pointers through a map that has no
// inverse. Unlike positions, points and boxes here have (0, 0) at the frame's corner.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/geometry/warp/tile_extents.hpp"

namespace hipcv::warp {

class Footprints {
 public:
  /// `tiles` are those of an output of this size, and must outlive this. `extents` has an item for each.
  Footprints(const TilePositions* tiles, std::span<const TileExtents> extents, Size size);

  /// As in PixelMap.
  Rect image_of(const Rect& box) const;
  std::optional<Point> source_of(Point point) const;

 private:
  /// Part of the source.
  struct Area {
    Point low;
    Point high;

    bool overlaps(const Area& other) const;
    bool holds(const Area& other) const;
    void add(const Area& other);
  };

  /// A square of output pixels, so that a search passes over most of them unseen.
  struct Cell {
    Rect pixels;
    Area shown;              ///< It holds all that the pixels show, and may be a little larger.
    bool has_holes = false;  ///< Pixels that look nowhere
  };

  Cell cell_of(const Rect& pixels, const CellExtent& extent) const;
  std::optional<Point> center(int x, int y) const;
  Point slope(int x, int y, int step_x, int step_y) const;
  std::optional<Area> shown_by(int x, int y) const;
  Rect grow(Rect found, const Rect& pixels, const Area& wanted) const;

  const TilePositions* tiles_;
  Size size_;
  std::vector<Cell> cells_;
};

}  // namespace hipcv::warp
