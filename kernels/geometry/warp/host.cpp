// The output is made in tiles, so that at any angle the input that they need stays in cache.
#include <memory>

#include "kernels/geometry/warp/affine_simd.hpp"
#include "kernels/geometry/warp/nearest_simd.hpp"
#include "kernels/geometry/warp/packed_simd.hpp"
#include "kernels/geometry/warp/positions_simd.hpp"
#include "kernels/geometry/warp/recipe.hpp"
#include "kernels/geometry/warp/windows_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

template <class Pixel, int Taps>
void sample_tile(const Plane& plane, const Sampling& shared_sampling, const TilePositions& tile,
                 const Rect& place, bool fetches_next_tile) {
  const Sampling sampling = shared_sampling;
  if constexpr (Taps == 2 && Pixel::kBytes == Pixel::kChannels && Pixel::kChannels <= 2) {
    if (WindowSampler<Pixel::kChannels>(plane, sampling.border, fetches_next_tile).sample(tile, place)) {
      return;
    }
  }
  const Gatherer<Pixel, Taps> gather(plane, sampling.border, tile);
  // Row y + 1 is gathered before row y is blended, because a vector load stalls if it reads recent narrower
  // stores (store forwarding fails).
  std::array<Gathered<Pixel, Taps>, 2> runs;
  alignas(kVectorBytes) Blended<Pixel> values;
  constexpr bool kIsPacked = Taps == 2 && Pixel::kChannels > 2;
  const auto is_direct = [&](int y) HIPCV_INLINE {
    return kIsPacked && place.width == kTileWidth && gather.is_inner(y);
  };
  for (int y = -1; y < place.height; ++y) {
    if (y + 1 < place.height && !is_direct(y + 1)) gather(y + 1, runs[(y + 1) % 2]);
    if (y < 0) continue;
    if (fetches_next_tile) prefetch<sizeof(TilePositions::Row)>(&tile.rows[y], sizeof tile);
    std::uint8_t* to = plane.to.row(place.y + y) + place.x * Pixel::kBytes;
    prefetch<kTileWidth * Pixel::kBytes>(to, kTileWidth * Pixel::kBytes + kLineBytes - 1);
    if constexpr (kIsPacked) {
      if (is_direct(y)) {
        sample_packed_row<Pixel::kChannels>(plane.from, gather.offsets(y), gather.ahead(), tile.rows[y], to);
        continue;
      }
    }

    for (int x = 0; x < kTileWidth; x += kLanes<int>) {
      auto channels = blend(runs[y % 2], tile.rows[y], x, sampling.low_padding);
      unrolled<Pixel::kChannels>([&](auto c) HIPCV_INLINE { store(channels[c], &values[c][x]); });
    }
    write_pixels<Pixel>(values, sampling, to, place.width);
  }
}

/// A sampler that needs no table of positions. It returns false for a tile that it cannot fill.
using FastSampler = bool (*)(const Plane& plane, const Positions& positions, const Rect& place);

/// Returns the fast sampler for planes of this shape, or null if there is none.
inline FastSampler fast_sampler(const Positions& positions, const View& shape, Interpolation interpolation) {
  if (positions.kind != Positions::Kind::affine || shape.type != SampleType::u8) return nullptr;
  if (interpolation == Interpolation::linear && shape.channels <= 2) {
    return shape.channels == 1 ? AffineSampler<1>::sample : AffineSampler<2>::sample;
  }
  if (interpolation == Interpolation::nearest && shape.channels > 2) {
    return shape.channels == 3 ? sample_nearest<3> : sample_nearest<4>;
  }
  return nullptr;
}

class HostSampler final : public Stage {
 public:
  explicit HostSampler(const Recipe& recipe)
      : Stage({.cost = 8,
               .scratch_bytes = sizeof(TilePositions),
               .row_multiple = 2 * kTileHeight,
               .layout = recipe.out}),
        recipe_(recipe) {
    for (const PlaneGroup group : plane_groups(recipe.out.info())) {
      samplers_[group.first] = recipe.choose_for(
          group.first, [](auto kind, auto taps) { return &sample_tile<decltype(kind), taps>; });
    }
  }

  Rows input_rows(Rows /*rows*/, int input_height) const override { return {0, input_height}; }

  std::optional<DeviceStep> on_device() const override {
    return DeviceStep{.plan = std::bind_front(plan_on_device, recipe_), .takes_tables = true};
  }

 private:
  /// Fills one tile of a group of planes.
  void fill_tile(const Band& band, PlaneGroup group, const Positions& positions, const Rect& place) const {
    auto& room = *reinterpret_cast<TilePositions*>(band.scratch);
    const View& shape = band.out[group.first];
    const FastSampler sample_fast = fast_sampler(positions, shape, recipe_.interpolation);
    const TilePositions* tile = nullptr;
    for (int p = group.first; p < group.first + group.count; ++p) {
      const Plane plane{band.in[p], band.out[p], recipe_.colors[p]};
      if (sample_fast != nullptr && sample_fast(plane, positions, place)) continue;
      if (tile == nullptr) tile = &positions_of_tile(positions, shape, place.x, place.y, room);
      samplers_[group.first](plane, recipe_.sampling, *tile, place, p == group.first && tile != &room);
    }
  }

  void fill(const Band& band) const noexcept override {
    const FormatInfo& format = recipe_.out.info();
    for (int g = 0; const PlaneGroup group : plane_groups(format)) {
      const Positions& positions = recipe_.positions[g++];
      const Rows rows = band.rows.in_plane(format.plane_subsampling(group.first).shift_y);
      const Rect area{0, 0, band.out[group.first].width, rows.end};
      for (int top = rows.begin; top < rows.end; top += kTileHeight) {
        for (int left = 0; left < area.width; left += kTileWidth) {
          fill_tile(band, group, positions, intersect({left, top, kTileWidth, kTileHeight}, area));
        }
      }
    }
  }

  Recipe recipe_;
  std::array<decltype(&sample_tile<PixelKind<std::uint8_t, 1>, 1>), kMaxPlanes> samplers_{};
};

OwnedStage host_stage(const Recipe& recipe) { return std::make_unique<HostSampler>(recipe); }

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(warp, host_stage)
