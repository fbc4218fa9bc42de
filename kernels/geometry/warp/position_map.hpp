// A precomputed source position for every sample of an output.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/geometry/point_map.hpp"
#include "common/gpu/device.hpp"
#include "kernels/geometry/warp/footprints.hpp"

namespace hipcv::warp {

/// Maps an output position to a source position, which need not be finite. Integers are pixel centres. It is
/// called for every sample, chroma at its own site, from several threads at once.
using Mapping = std::function<Point(Point)>;

/// The output-frame coordinates of the columns and rows of one plane's tile. Past the plane's edge the last
/// coordinate is repeated, so that a tile there can still take the path with no border handling.
struct TileSites {
  std::array<double, kTileWidth> x;
  std::array<double, kTileHeight> y;
  Matrix3 to_plane;  ///< Scales and shifts a position in the source frame to one in the source's plane.
};

/// A mapping that fills a whole tile per call, which is much faster. Several threads call it at once.
using TileMapping = std::function<void(const TileSites& sites, TilePositions& tile)>;

/// Any number of streams and threads may share a PositionMap. It takes 8 bytes per sample, on the host and on
/// each GPU that uses it.
class PositionMap final : public PixelMap {
 public:
  /// The input has the output's format and siting.
  PositionMap(const TileMapping& mapping, const Layout& out, simd::Target target = simd::best_target());
  PositionMap(const Mapping& mapping, const Layout& out);

  /// Returns the tiles for one of the format's plane_groups(). If `stream` is not null, they are in its
  /// device's memory, and any stream on that device may use them at once.
  Result<const TilePositions*> tiles(int group, gpu::Stream* stream) const;

  Rect image_of(const Rect& box) const override { return footprints_.image_of(box); }
  std::optional<Point> source_of(Point point) const override { return footprints_.source_of(point); }

 private:
  struct FreeTiles {
    void operator()(TilePositions* tiles) const;
  };

  /// The positions for one of the format's plane_groups().
  struct Group {
    std::unique_ptr<TilePositions, FreeTiles> tiles;
    std::size_t count = 0;
    std::vector<TileExtents> extents;  ///< Empty except in the first group
  };

  static std::vector<Group> groups_of(const TileMapping& mapping, const Layout& out, simd::Target target);

  std::vector<Group> groups_;
  Footprints footprints_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<gpu::Device*, int>, gpu::Memory> on_devices_;
};

}  // namespace hipcv::warp
