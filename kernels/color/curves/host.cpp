#include "kernels/color/curves/curves.hpp"
#include "kernels/color/curves/lookup_simd.hpp"

HIPCV_SIMD_BEGIN(curves)

/// Looks samples up. If `Kind` has one channel, one table serves every sample of a row, whatever its channel.
template <class Kind>
class HostLookup final : public LookupStage {
 public:
  HostLookup(const Tables& tables, const Shape& shape, const PlaneSpec& plane)
      : LookupStage(tables, shape, plane) {}

 private:
  using T = typename Kind::Sample;

  void fill(const Band& band) const noexcept override {
    const View in = band.in[0];
    const View out = band.out[0];
    const hn::ScalableTag<T> d;
    auto lookups = array_of<Kind::kChannels>(
        [&](auto c) HIPCV_INLINE { return Lookup<T>(tables() + c * shape().entries * sizeof(T), shape()); });
    const U8 kept = repeat_word(kept_bits());
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      const std::uint8_t* from = in.row(y);
      std::uint8_t* to = out.row(y);
      int done = 0;  // NOLINT(misc-const-correctness): it changes in some instances
      if constexpr (Kind::kBytes == 1 && HWY_TARGET != HWY_AVX3_DL) {
        for (const int bytes = out.row_bytes(); done + 4 * kVectorBytes <= bytes; done += 4 * kVectorBytes) {
          prefetch<4 * kVectorBytes>(from + done);
          prefetch<4 * kVectorBytes>(to + done);
          auto samples =
              array_of<4>([&](auto v) HIPCV_INLINE { return load(kU8, from + done + v * kVectorBytes); });
          auto found = lookups[0](samples);
          unrolled<4>([&](auto v) HIPCV_INLINE {
            store(select_bits(kept, samples[v], found[v]), to + done + v * kVectorBytes);
          });
        }
      }
      for_each_vector<kLanes<T>>(done, out.row_bytes() / Kind::kBytes, [&](int x, auto extent) HIPCV_INLINE {
        prefetch<kVectorBytes * Kind::kChannels>(from + x * Kind::kBytes);
        prefetch<kVectorBytes * Kind::kChannels>(to + x * Kind::kBytes);
        auto samples = cast_each(kU8, load_pixels<T, Kind::kChannels>(from + x * Kind::kBytes, extent));
        auto found = array_of<Kind::kChannels>([&](auto c) HIPCV_INLINE { return lookups[c](samples[c]); });
        if constexpr (Kind::kBytes == 1) found[0] = select_bits(kept, samples[0], found[0]);
        store_pixels(cast_each(d, found), to + x * Kind::kBytes, extent);
      });
    }
  }
};

OwnedStage host_stage(const Tables& tables, const Shape& shape, const PlaneSpec& plane) {
  View pixel = plane.shape;
  if (shape.is_shared) pixel.channels = 1;
  return for_pixel_kind(pixel, [&](auto kind) HWY_ATTR -> OwnedStage {
    return std::make_unique<HostLookup<decltype(kind)>>(tables, shape, plane);
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(curves, host_stage)
