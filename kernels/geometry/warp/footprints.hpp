// A footprint is the area of the source that an output pixel shows. Footprints carry boxes and pointer events
// through a map that has no inverse. Unlike positions, points and boxes have (0, 0) at the frame's corner.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/geometry/warp/tile_extents.hpp"

namespace hipcv::warp {

class Footprints {
 public:
  /// `tiles` cover an output of `size`, and must outlive this object. `extents` has one item per tile.
  Footprints(const TilePositions* tiles, std::span<const TileExtents> extents, Size size);

  /// The next two functions implement those of PixelMap, in common/geometry/point_map.hpp.
  Rect image_of(const Rect& box) const;
  std::optional<Point> source_of(Point point) const;

 private:
  /// A rectangle in the source.
  struct Area {
    Point low;
    Point high;

    bool overlaps(const Area& other) const;
    bool holds(const Area& other) const;
    void add(const Area& other);
  };

  /// A square of output pixels, which a search can accept or skip without visiting each pixel.
  struct Cell {
    Rect pixels;
    Area shown;              ///< A bounding box of the pixels' footprints, which may be a little too large
    bool has_holes = false;  ///< Whether some pixel has no source position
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
