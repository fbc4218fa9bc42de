#include "kernels/color/key/recipe.hpp"
#include "kernels/draw/groups_simd.hpp"

HIPCV_SIMD_BEGIN(key)

using draw::HWY_NAMESPACE::load_groups;
using draw::HWY_NAMESPACE::store_groups;

/// The SIMD version of key_pixel() in device.hip. The result's last vector is alpha.
HWY_INLINE std::array<I32, 4> keyed(const Matte& matte, const std::array<F32, 3>& colors, F32 alpha) {
  const auto set = [](float value) HIPCV_INLINE { return hn::Set(kF32, value); };
  const auto dot = [&](const std::array<float, 4>& row) HIPCV_INLINE {
    return set(row[0]) * colors[0] + set(row[1]) * colors[1] + set(row[2]) * colors[2] + set(row[3]);
  };
  const auto from_0_to_1 = [&](F32 values) HIPCV_INLINE { return hn::Min(hn::Max(values, set(0)), set(1)); };
  const F32 share = from_0_to_1(dot(matte.along) - hn::Abs(dot(matte.across)));
  const F32 removed = set(matte.spill) * share;
  const F32 gain = set(1) / (set(1) - hn::Min(removed, set(matte.most_restored)));
  const auto cleaned = [&](int i) HIPCV_INLINE {
    const F32 black = set(matte.black[i]);
    return round_within(black + ((colors[i] - black) - removed * set(matte.key[i])) * gain, set(0),
                        set(matte.highest));
  };
  const F32 kept = alpha * from_0_to_1((set(matte.clear) - share) * set(matte.per_share));
  return {cleaned(0), cleaned(1), cleaned(2), round_within(kept, set(0), set(matte.highest))};
}

template <class T, class Extent>
HWY_INLINE F32 load_floats(const std::uint8_t* row, int x, Extent extent) {
  return to_floats(load_groups<T, 1>(row + x * sizeof(T), 0, extent)[0]);
}

template <class T, class Extent>
HWY_INLINE void store_samples(I32 values, std::uint8_t* row, int x, Extent extent) {
  store_groups<T>(std::array{values}, 0, row + x * sizeof(T), extent);
}

void key_packed_row(const Recipe& recipe, const Band& band, int y) {
  const Matte matte = recipe.matte;
  const std::uint8_t* in = band.in[0].row(y);
  std::uint8_t* out = band.out[0].row(y);
  const bool is_alpha_first = recipe.first_color != 0;
  const U8 opaque = repeat_word(recipe.reads_alpha ? 0 : 0xff000000);
  const hn::ScalableTag<std::uint32_t> words;
  for_each_vector<kLanes<float>>(recipe.size.width, [&](int x, auto extent) HIPCV_INLINE {
    prefetch(in + 4 * x);
    prefetch(out + 4 * x);
    const auto stored = load(words, in + 4 * x, extent);
    const U8 pixels = hn::BitCast(kU8, is_alpha_first ? hn::RotateRight<8>(stored) : stored) | opaque;
    auto parts =
        array_of<4>([&](auto c) HIPCV_INLINE { return to_floats(word_part<std::uint8_t, c>(pixels, 0)); });
    const auto result = hn::BitCast(
        words, join_word_parts<std::uint8_t>(keyed(matte, {parts[0], parts[1], parts[2]}, parts[3]), 0));
    store(is_alpha_first ? hn::RotateRight<24>(result) : result, out + 4 * x, extent);
  });
}

/// A row of floats in scratch has this many values before it, and at least as many after.
constexpr int kRowMargin = 2 * kLanes<float>;

/// Interpolates a chroma plane's rows for row `y` of pixels, and repeats the sample at each end.
template <class T>
void blend_chroma_rows(const Recipe& recipe, const View& plane, int y, float* to) {
  const Neighbours rows = recipe.chroma_rows(y);
  const std::uint8_t* near_row = plane.row(rows.near);
  const std::uint8_t* far_row = plane.row(rows.far);
  const F32 weight = hn::Set(kF32, rows.far_weight);
  for_each_vector<kLanes<float>>(plane.width, [&](int x, auto extent) HIPCV_INLINE {
    const F32 near = load_floats<T>(near_row, x, extent);
    store(near + (load_floats<T>(far_row, x, extent) - near) * weight, to + x);
  });
  to[-1] = to[0];
  store(hn::Set(kF32, to[plane.width - 1]), to + plane.width);
}

/// Interpolates such a row for the pixels from `x` on.
HWY_INLINE F32 chroma_of_pixels(const float* row, int x, F32 far_weights) {
  constexpr auto kNear = [](int i) { return i / 2 + 1; };
  constexpr auto kFar = [](int i) { return i / 2 + i % 2 * 2; };
  const F32 samples = load(kF32, row + x / 2 - 1);
  const F32 near = hn::TableLookupLanes(samples, hn::IndicesFromVec(kF32, table<std::int32_t, kNear>()));
  const F32 far = hn::TableLookupLanes(samples, hn::IndicesFromVec(kF32, table<std::int32_t, kFar>()));
  return near + (far - near) * far_weights;
}

/// Writes row `y` of each plane that is not subsampled.
template <class T>
void key_planar_row(const Recipe& recipe, const Band& band, int y) {
  const Matte matte = recipe.matte;
  const bool is_subsampled = recipe.chroma.shift_x != 0;
  float* first_chroma = reinterpret_cast<float*>(band.scratch) + kRowMargin;
  float* second_chroma = first_chroma + band.in[1].width + 2 * kRowMargin;
  if (is_subsampled) {
    blend_chroma_rows<T>(recipe, band.in[1], y, first_chroma);
    blend_chroma_rows<T>(recipe, band.in[2], y, second_chroma);
  }
  const F32 far_weights = hn::OddEven(hn::Set(kF32, Recipe::far_weight(true, recipe.siting.cosited_x)),
                                      hn::Set(kF32, Recipe::far_weight(false, recipe.siting.cosited_x)));
  const auto has_row = [&](int p) { return p == 0 || p == kAlpha || !is_subsampled; };
  std::array<const std::uint8_t*, kMaxPlanes> in{};
  std::array<std::uint8_t*, kMaxPlanes> out{};
  for (int p = 0; p < kMaxPlanes; ++p) {
    if (has_row(p) && (p != kAlpha || recipe.reads_alpha)) in[p] = band.in[p].row(y);
    if (has_row(p)) out[p] = band.out[p].row(y);
  }
  for_each_vector<kLanes<float>>(recipe.size.width, [&](int x, auto extent) HIPCV_INLINE {
    const F32 first = load_floats<T>(in[0], x, extent);
    const F32 alpha =
        in[kAlpha] != nullptr ? load_floats<T>(in[kAlpha], x, extent) : hn::Set(kF32, matte.highest);
    const F32 second =
        is_subsampled ? chroma_of_pixels(first_chroma, x, far_weights) : load_floats<T>(in[1], x, extent);
    const F32 third =
        is_subsampled ? chroma_of_pixels(second_chroma, x, far_weights) : load_floats<T>(in[2], x, extent);
    auto result = keyed(matte, {first, second, third}, alpha);
    store_samples<T>(result[0], out[0], x, extent);
    store_samples<T>(result[kAlpha], out[kAlpha], x, extent);
    if (is_subsampled) return;
    store_samples<T>(result[1], out[1], x, extent);
    store_samples<T>(result[2], out[2], x, extent);
  });
}

template <class T>
void key_chroma_row(const Recipe& recipe, const Band& band, int y) {
  const Matte matte = recipe.matte;
  const std::array<const std::uint8_t*, 2> in{band.in[1].row(y), band.in[2].row(y)};
  const std::array out{band.out[1].row(y), band.out[2].row(y)};
  for_each_vector<kLanes<float>>(band.out[1].width, [&](int x, auto extent) HIPCV_INLINE {
    const F32 none = hn::Zero(kF32);
    auto result =
        keyed(matte, {none, load_floats<T>(in[0], x, extent), load_floats<T>(in[1], x, extent)}, none);
    store_samples<T>(result[1], out[0], x, extent);
    store_samples<T>(result[2], out[1], x, extent);
  });
}

class Keyer final : public Stage {
 public:
  Keyer(const Recipe& recipe, const Layout& out)
      : Stage({.cost = 8,
               .scratch_bytes = sizeof(float) * 2 * (out.width + 2 * kRowMargin),
               .row_multiple = out.interlaced ? 4 : 2,
               .layout = out}),
        recipe_(recipe) {}

  Rows input_rows(Rows rows, int input_height) const override {
    const int reach = recipe_.chroma.shift_y != 0 ? traits().row_multiple : 0;
    return {std::max(rows.begin - reach, 0), std::min(rows.end + reach, input_height)};
  }

  void fill(const Band& band) const noexcept override {
    const bool is_deep = band.out[0].type == SampleType::u16;
    const auto key_row = band.out[0].channels == 4 ? key_packed_row
                         : is_deep                 ? key_planar_row<std::uint16_t>
                                                   : key_planar_row<std::uint8_t>;
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      key_row(recipe_, band, y);
      if (recipe_.chroma.shift_x == 0 || (y & recipe_.chroma.shift_y) != 0) continue;
      (is_deep ? key_chroma_row<std::uint16_t> : key_chroma_row<std::uint8_t>)(recipe_, band,
                                                                               y >> recipe_.chroma.shift_y);
    }
  }

 private:
  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const Layout& out) {
  return std::make_unique<Keyer>(recipe, out);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(key, host_stage)
