#include "kernels/warp/position_map.hpp"

#include <cmath>

#include "common/thread_pool.hpp"

namespace hipcv::warp {
namespace {

Position fixed_position(Point point) {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) return {kNowhere, 0};
  const auto fixed = [](double value) {
    return static_cast<int>(std::lrint(clamped<double>(value, -kFarthest, kFarthest) * kOne));
  };
  return {fixed(point.x), fixed(point.y)};
}

AlignedBuffer<TilePositions> tiles_of(const Mapping& mapping, const Layout& out, int plane_index) {
  const View plane = out.plane(plane_index);
  const Matrix3 site = siting_of(out, plane_index);
  const auto position = [&](int x, int y) {
    const Point source = mapping({x * site.m[0] + site.m[2], y * site.m[4] + site.m[5]});
    return fixed_position({(source.x - site.m[2]) / site.m[0], (source.y - site.m[5]) / site.m[4]});
  };
  const int across = divide_up(plane.width, kTileWidth);
  AlignedBuffer<TilePositions> tiles(static_cast<std::size_t>(across) * divide_up(plane.height, kTileHeight));
  for_each_in_parallel(static_cast<int>(tiles.size()), [&](int tile) {
    for (int y = tile / across * kTileHeight; TilePositions::Row & row : tiles[tile].rows) {
      for (int i = 0; i < kTileWidth; ++i) {
        // Past the plane's edge its last position is repeated, so that a tile there may still be an inner
        // one.
        const Position found = position(std::min(tile % across * kTileWidth + i, plane.width - 1),
                                        std::min(y, plane.height - 1));
        row.x[i] = found.x;
        row.y[i] = found.y;
      }
      ++y;
    }
  });
  return tiles;
}

std::vector<AlignedBuffer<TilePositions>> groups_of(const Mapping& mapping, const Layout& out) {
  std::vector<AlignedBuffer<TilePositions>> groups;
  for (const PlaneGroup group : plane_groups(out.info())) {
    groups.push_back(tiles_of(mapping, out, group.first));
  }
  return groups;
}

}  // namespace

PositionMap::PositionMap(const Mapping& mapping, const Layout& out)
    : groups_(groups_of(mapping, out)), footprints_(groups_[0].data(), out.size()) {}

Result<const TilePositions*> PositionMap::tiles(int group, gpu::Stream* stream) const {
  const std::span on_host(groups_[group]);
  if (stream == nullptr) return on_host.data();
  const std::scoped_lock lock(mutex_);
  gpu::Memory& on_device = on_devices_[{&stream->device(), group}];
  if (!on_device) {
    Result<gpu::Memory> memory = stream->device().allocate(on_host.size_bytes());
    HIPCV_TRY(memory);
    HIPCV_TRY(stream->upload(memory->get(), on_host.data(), on_host.size_bytes()));
    HIPCV_TRY(stream->finish());
    on_device = std::move(*memory);
  }
  return reinterpret_cast<const TilePositions*>(on_device.get());
}

}  // namespace hipcv::warp
