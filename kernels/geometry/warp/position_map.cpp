#include "kernels/geometry/warp/position_map.hpp"

#include <sys/mman.h>

#include <cmath>

#include "common/exec/aligned_buffer.hpp"
#include "common/threads/thread_pool.hpp"

namespace hipcv::warp {
namespace {

Position fixed_position(Point point) {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) return {kInvalidPosition, 0};
  const auto fixed = [](double value) {
    return static_cast<int>(std::lrint(clamped<double>(value, -kFarthest, kFarthest) * kOne));
  };
  return {fixed(point.x), fixed(point.y)};
}

TileMapping point_by_point(const Mapping& mapping) {
  return [&mapping](const TileSites& sites, TilePositions& tile) {
    const auto& m = sites.to_plane.m;
    for (int j = 0; j < kTileHeight; ++j) {
      for (int i = 0; i < kTileWidth; ++i) {
        const Point source = mapping({sites.x[i], sites.y[j]});
        const Position found = fixed_position({source.x * m[0] + m[2], source.y * m[4] + m[5]});
        tile.rows[j].x[i] = found.x;
        tile.rows[j].y[i] = found.y;
      }
    }
  };
}

TileSites sites_of(const View& plane, const Matrix3& siting, int tile) {
  const auto& m = siting.m;
  const int across = divide_up(plane.width, kTileWidth);
  const int row = tile / across;
  const int column = tile % across;
  TileSites sites{{}, {}, {{1 / m[0], 0, -m[2] / m[0], 0, 1 / m[4], -m[5] / m[4], 0, 0, 1}}};
  for (int i = 0; i < kTileWidth; ++i) {
    sites.x[i] = std::min(column * kTileWidth + i, plane.width - 1) * m[0] + m[2];
  }
  for (int j = 0; j < kTileHeight; ++j) {
    sites.y[j] = std::min(row * kTileHeight + j, plane.height - 1) * m[4] + m[5];
  }
  return sites;
}

/// Allocates uninitialised tiles, and asks for huge pages. Page faults on small pages would take longer than
/// computing the positions.
TilePositions* allocate_tiles(std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  TilePositions* tiles = CacheLineAllocator<TilePositions>().allocate(count);
  void* first = tiles;
  std::size_t bytes = count * sizeof(TilePositions);
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr) {
    madvise(first, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return tiles;
}

}  // namespace

void PositionMap::FreeTiles::operator()(TilePositions* tiles) const {
  CacheLineAllocator<TilePositions>().deallocate(tiles, 0);
}

std::vector<PositionMap::Group> PositionMap::groups_of(const TileMapping& mapping, const Layout& out,
                                                       simd::Target target) {
  std::vector<Group> groups;
  for (const PlaneGroup planes : plane_groups(out.info())) {
    const View plane = out.plane(planes.first);
    const Matrix3 siting = siting_of(out, planes.first);
    Group& group = groups.emplace_back();
    group.count =
        static_cast<std::size_t>(divide_up(plane.width, kTileWidth)) * divide_up(plane.height, kTileHeight);
    group.tiles.reset(allocate_tiles(group.count));
    if (groups.size() == 1) group.extents.resize(group.count);
    for_each_in_parallel(static_cast<int>(group.count), [&](int index) {
      TilePositions& tile = group.tiles.get()[index];
      mapping(sites_of(plane, siting, index), tile);
      if (!group.extents.empty()) {
        group.extents[index] = measure_tile[target](tile);  // The tile is still in cache.
      }
    });
  }
  return groups;
}

PositionMap::PositionMap(const TileMapping& mapping, const Layout& out, simd::Target target)
    : groups_(groups_of(mapping, out, target)),
      footprints_(groups_[0].tiles.get(), groups_[0].extents, out.size()) {}

PositionMap::PositionMap(const Mapping& mapping, const Layout& out)
    : PositionMap(point_by_point(mapping), out) {}

Result<const TilePositions*> PositionMap::tiles(int group, gpu::Stream* stream) const {
  const std::span on_host(groups_[group].tiles.get(), groups_[group].count);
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
