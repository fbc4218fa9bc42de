// A position for every sample of an output, worked out once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/geometry/point_map.hpp"
#include "common/gpu/device.hpp"
#include "kernels/geometry/warp/footprints.hpp"

namespace hipcv::warp {

/// From a position in the output to one in the source, or to one that is not finite. Whole numbers are pixel
/// centres. It is called for every sample, chroma at its own site, from several threads at once.
using Mapping = std::function<Point(Point)>;

/// Where the columns and rows of one plane's tile are sited in the output. Past the plane's edge the last is
/// repeated, so that a tile there may still be an inner one.
struct TileSites {
  std::array<double, kTileWidth> x;
  std::array<double, kTileHeight> y;
  Matrix3 to_plane;  ///< It scales and shifts a position in the source frame to one in the source's plane.
};

/// A mapping that fills a whole tile at a call, which is much faster. Several threads call it at once.
using TileMapping = std::function<void(const TileSites& sites, TilePositions& tile)>;

/// Any number of streams and threads may share one. It takes 8 bytes a sample, on the host and on each GPU
/// that uses it.
class PositionMap final : public PixelMap {
 public:
  /// The input has the output's format and siting.
  PositionMap(const TileMapping& mapping, const Layout& out, simd::Target target = simd::best_target());
  PositionMap(const Mapping& mapping, const Layout& out);

  /// For one of the format's plane_groups(). With a stream, they are on its device, and ready for any stream
  /// there.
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
    std::vector<TileExtents> extents;  ///< Only the first group has them.
  };

  static std::vector<Group> groups_of(const TileMapping& mapping, const Layout& out, simd::Target target);

  std::vector<Group> groups_;
  Footprints footprints_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<gpu::Device*, int>, gpu::Memory> on_devices_;
};

}  // namespace hipcv::warp
