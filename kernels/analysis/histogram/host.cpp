#include "kernels/analysis/histogram/recipe.hpp"
#include "kernels/color/curves/lookup_simd.hpp"

HIPCV_SIMD_BEGIN(histogram)

/// Looks each sample up in the tables of the four nearest tiles, and blends the results.
template <class Kind>
class TileBlender final : public Stage {
 public:
  explicit TileBlender(const Recipe& recipe) : Stage({.cost = 4, .in_place = true}), recipe_(recipe) {}

  void fill(const Band& band) const noexcept override {
    const Size tile = recipe_.counting().tile_of(band.in[0]);
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      blend_row(band.in[0].row(y), band.out[0].row(y), y, band.out[0].width, tile);
    }
  }

 private:
  using T = typename Kind::Sample;
  static constexpr int kChannels = Kind::kChannels;

  void blend_row(const std::uint8_t* from, std::uint8_t* to, int y, int width, Size tile) const {
    const curves::Shape shape = recipe_.shape;
    const std::ptrdiff_t table_bytes = shape.entries * sizeof(T);
    const Cell row = Cell::at(y, tile.height);
    const F32 below =
        hn::Set(kF32, (static_cast<float>(y) - row.origin()) * (1.0F / static_cast<float>(tile.height)));
    const F32 inverse_width = hn::Set(kF32, 1.0F / static_cast<float>(tile.width));
    const F32 word_starts = table<float, [](int i) { return i * kWidening<T>; }>();
    const F32 most = hn::Set(kF32, static_cast<float>(shape.entries - 1));
    int left = 0;
    for (Cell cell{-1, tile.width}; left < width; left = cell.end(), ++cell.index) {
      auto lookups = array_of<4 * kChannels>([&](auto i) HIPCV_INLINE {
        const int index =
            row.tile(i % 4 / 2, recipe_.tiles) * recipe_.tiles + cell.tile(i % 2, recipe_.tiles);
        return curves::HWY_NAMESPACE::Lookup<T>(recipe_.tables + (index * kChannels + i / 4) * table_bytes,
                                                shape);
      });
      for_each_vector<kLanes<T>>(std::min(cell.end(), width) - left, [&](int x, auto extent) HIPCV_INLINE {
        const int at = (left + x) * Kind::kBytes;
        prefetch<kVectorBytes * kChannels>(from + at);
        prefetch<kVectorBytes * kChannels>(to + at);
        const F32 places = word_starts + hn::Set(kF32, static_cast<float>(left + x) - cell.origin());
        auto pixels = load_pixels<T, kChannels>(from + at, extent);
        for (int c = 0; c < kChannels; ++c) {
          auto found = array_of<4>(
              [&](auto corner) HIPCV_INLINE { return lookups[4 * c + corner](hn::BitCast(kU8, pixels[c])); });
          auto blended = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
            const auto value = [&](int corner) HIPCV_INLINE {
              return to_floats(word_part<T, i>(found[corner], shape.low_padding));
            };
            const auto mix = [](F32 a, F32 b, F32 share) HIPCV_INLINE { return a + (b - a) * share; };
            const F32 right = (places + hn::Set(kF32, i())) * inverse_width;
            return round_within(mix(mix(value(0), value(1), right), mix(value(2), value(3), right), below),
                                hn::Zero(kF32), most);
          });
          pixels[c] = hn::BitCast(hn::ScalableTag<T>(), join_word_parts<T>(blended, shape.low_padding));
        }
        store_pixels(pixels, to + at, extent);
      });
    }
  }

  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  return for_brightness_kind(plane.shape, [&](auto kind) HWY_ATTR -> OwnedStage {
    return std::make_unique<TileBlender<decltype(kind)>>(recipe);
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(histogram, host_stage)
