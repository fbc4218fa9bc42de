// A run of pixels goes through each step before the next begins. Table lookups that do not depend on each
// other then follow closely, and so overlap.
#include "common/simd/rows.hpp"
#include "kernels/color/affine_simd.hpp"
#include "kernels/color/light/recipe.hpp"

HIPCV_SIMD_BEGIN(light)

using affine::HWY_NAMESPACE::all;
using affine::HWY_NAMESPACE::Colors;
using affine::HWY_NAMESPACE::mapped;

/// A run has this many groups. A group is the one, two or four pixels that share their chroma.
constexpr int kRunGroups = 128;
constexpr int kMostPixels = 4;

/// Holds R, G and B for a run. Pixel i of group g is at `i * kRunGroups + g`.
struct alignas(kVectorBytes) Channels {
  std::array<std::array<float, kMostPixels * kRunGroups>, 3> rgb;
  std::array<float, kRunGroups> gains;

  HWY_INLINE Colors get(int at) const {
    return array_of<3>([&](auto c) HIPCV_INLINE { return load(kF32, &rgb[c][at]); });
  }
  HWY_INLINE void set(int at, const Colors& colors) {
    unrolled<3>([&](auto c) HIPCV_INLINE { store(colors[c], &rgb[c][at]); });
  }
};

/// The start of a run in each row that it reads or writes.
struct RunRows {
  std::array<std::uint8_t*, 2> first;  ///< The first component. Only 4:2:0 has two different rows of it.
  std::array<std::uint8_t*, 2> others;
  const std::uint8_t* alpha;
};

HWY_INLINE F32 load_floats(const std::uint8_t* row, int x) {
  return to_floats(load_values<std::uint16_t>(row + 2 * x, 0));
}

/// Returns the indices of these lights in the table, as the bits of floats, which is how Channels holds them.
HWY_INLINE F32 index_in(const LightTable& table, F32 light) {
  const I32 lowest = hn::Set(kI32, LightTable::kLowestBits);
  const I32 bits =
      hn::Min(hn::Max(hn::BitCast(kI32, light), lowest), hn::Set(kI32, LightTable::kHighestBits));
  return hn::BitCast(kF32, hn::ShiftRightSame(bits - lowest, table.dropped_bits));
}

/// Replaces each index with its entry. On AMD's Zen 3, AVX2's gather is slower than plain loads.
HWY_INLINE void look_up(const float* table, float* values, int count) {
  for (int x = 0; x < count; x += kLanes<float>) {
    if constexpr (kVectorBytes == 64) {
      store(hn::GatherIndex(kF32, table, load(kI32, values + x)), values + x);
    } else {
      const auto* entries = reinterpret_cast<const std::uint8_t*>(table);
      unrolled<kLanes<float> / 2>([&](auto i) HIPCV_INLINE {
        std::uint64_t pair = 0;
        std::memcpy(&pair, values + x + 2 * i, sizeof pair);
        std::memcpy(values + x + 2 * i, entries + 4 * (pair & 0xffffffff), 4);
        std::memcpy(values + x + 2 * i + 1, entries + 4 * (pair >> 32), 4);
      });
    }
  }
}

HWY_INLINE Colors scaled(const Colors& rgb, F32 gain) {
  return {rgb[0] * gain, rgb[1] * gain, rgb[2] * gain};
}

HWY_INLINE F32 luminance_of(const Colors& rgb) {
  return rgb[0] * all(Recipe::kRedShare) + rgb[1] * all(Recipe::kGreenShare) +
         rgb[2] * all(Recipe::kBlueShare);
}

/// Converts runs whose groups have this many pixels.
template <int Pixels>
class RunConverter {
 public:
  /// Rows must have room for `groups` rounded up to whole vectors.
  static void convert(const Recipe& recipe, const RunRows& in, const RunRows& out, int groups,
                      Channels& channels) {
    RunConverter run(recipe, groups, channels);
    run.read_levels(in);
    for (int first = 0; first < Pixels * kRunGroups; first += kRunGroups) run.change_light(first);
    run.write_samples(in, out);
  }

 private:
  RunConverter(const Recipe& recipe, int groups, Channels& channels)
      : recipe_(recipe), groups_(groups), channels_(channels) {}

  /// Calls `body(x)` for each vector of groups.
  template <class Body>
  HWY_INLINE void for_each(const Body& body) const {
    for (int x = 0; x < groups_; x += kLanes<float>) body(x);
  }

  HWY_INLINE bool is_premultiplied() const { return Pixels == 1 && recipe_.per_alpha != 0; }
  HWY_INLINE F32 alpha_at(const RunRows& in, int x) const {
    return hn::Max(load_floats(in.alpha, x) * all(recipe_.per_alpha), all(kFaintestAlpha));
  }

  HWY_INLINE void read_levels(const RunRows& in) {
    for (int x = 0; x < groups_; x += kLanes<float>) {
      const F32 second = load_floats(in.others[0], x);
      const F32 third = load_floats(in.others[1], x);
      unrolled<Pixels>([&](auto i) HIPCV_INLINE {
        const F32 first =
            Pixels == 1 ? load_floats(in.first[0], x)
                        : to_floats(word_part<std::uint16_t, i() % 2>(load(kU8, in.first[i / 2] + 4 * x), 0));
        Colors levels = mapped(recipe_.to_levels, {first, second, third});
        if (is_premultiplied()) levels = scaled(levels, all(1) / alpha_at(in, x));
        channels_.set(i * kRunGroups + x, array_of<3>([&](auto c) HIPCV_INLINE {
                        return hn::BitCast(kF32, round_within(levels[c], hn::Zero(kF32), all(kLastLevel)));
                      }));
      });
    }
  }

  /// Multiplies each colour by the table's entry for `measure(colour)`.
  template <class Measure>
  HWY_INLINE void scale_by(const LightTable& table, int first, const Measure& measure) {
    float* gains = channels_.gains.data();
    for_each([&](int x)
                 HIPCV_INLINE { store(index_in(table, measure(channels_.get(first + x))), gains + x); });
    look_up(table.values, gains, groups_);
    for_each([&](int x) HIPCV_INLINE {
      channels_.set(first + x, scaled(channels_.get(first + x), load(kF32, gains + x)));
    });
  }

  /// Takes one pixel of each group from the input's levels to the output's RGB.
  HWY_INLINE void change_light(int first) {
    const auto luminance = [](const Colors& rgb) HIPCV_INLINE { return luminance_of(rgb); };
    const auto brightest = [](const Colors& rgb)
                               HIPCV_INLINE { return hn::Max(hn::Max(rgb[0], rgb[1]), rgb[2]); };
    for (auto& channel : channels_.rgb) look_up(recipe_.decoded, &channel[first], groups_);
    if (recipe_.display_gain.values != nullptr) scale_by(recipe_.display_gain, first, luminance);

    F32 peak = hn::Zero(kF32);
    for_each([&](int x) HIPCV_INLINE {
      const Colors rgb = channels_.get(first + x);
      const Colors changed = array_of<3>([&](auto c) HIPCV_INLINE {
        const Triple& row = recipe_.gamut[c];
        return hn::Max(all(row[0]) * rgb[0] + all(row[1]) * rgb[1] + all(row[2]) * rgb[2], hn::Zero(kF32));
      });
      peak = hn::Max(peak, brightest(changed));
      channels_.set(first + x, changed);
    });
    if (recipe_.tone_gain.values != nullptr && !hn::AllTrue(kF32, peak < all(recipe_.knee))) {
      scale_by(recipe_.tone_gain, first, brightest);
    }
    if (recipe_.scene_gain.values != nullptr) scale_by(recipe_.scene_gain, first, luminance);

    for (auto& channel : channels_.rgb) {
      float* values = &channel[first];
      for_each([&](int x)
                   HIPCV_INLINE { store(index_in(recipe_.encoded, load(kF32, values + x)), values + x); });
    }
    for (auto& channel : channels_.rgb) look_up(recipe_.encoded.values, &channel[first], groups_);
  }

  HWY_INLINE void write_samples(const RunRows& in, const RunRows& out) {
    const hn::Rebind<std::uint16_t, decltype(kI32)> words;
    const auto sample = [&](int component, const Colors& rgb) HIPCV_INLINE {
      return round_within(mapped(recipe_.to_samples, component, rgb), hn::Zero(kF32), all(recipe_.highest));
    };
    for (int x = 0; x < groups_; x += kLanes<float>) {
      Colors sum;
      I32 left = hn::Zero(kI32);  // NOLINT(misc-const-correctness): it changes in some instances
      unrolled<Pixels>([&](auto i) HIPCV_INLINE {
        Colors rgb = channels_.get(i * kRunGroups + x);
        if (is_premultiplied()) rgb = scaled(rgb, alpha_at(in, x));
        unrolled<3>([&](auto c) HIPCV_INLINE { sum[c] = i == 0 ? rgb[c] : sum[c] + rgb[c]; });
        if constexpr (Pixels == 1) {
          store(hn::DemoteTo(words, sample(0, rgb)), out.first[0] + 2 * x);
        } else if constexpr (i() % 2 == 0) {
          left = sample(0, rgb);
        } else {
          store(left | hn::ShiftLeft<16>(sample(0, rgb)), out.first[i / 2] + 4 * x);
        }
      });
      if (Pixels != 1) sum = scaled(sum, all(1.0F / Pixels));
      unrolled<2>([&](auto c) HIPCV_INLINE {
        store(hn::DemoteTo(words, sample(1 + c, sum)), out.others[c] + 2 * x);
      });
    }
  }

  const Recipe recipe_;  // This copy is one that stores cannot alias.
  int groups_;
  Channels& channels_;
};

class LightStage final : public Stage {
 public:
  LightStage(const Recipe& recipe, TableMemory tables, const Layout& out)
      : Stage({.cost = 20, .scratch_bytes = sizeof(Channels), .row_multiple = 2, .layout = out}),
        recipe_(recipe),
        tables_(std::move(tables)),
        convert_(recipe.chroma.shift_y != 0   ? RunConverter<4>::convert
                 : recipe.chroma.shift_x != 0 ? RunConverter<2>::convert
                                              : RunConverter<1>::convert) {}

  void fill(const Band& band) const noexcept override {
    auto& channels = *reinterpret_cast<Channels*>(band.scratch);
    const auto [shift_x, shift_y] = recipe_.chroma;
    const int width = band.out[0].width;
    const int whole = (width >> shift_x) / kLanes<float> * kLanes<float>;
    const Rows rows = band.rows.in_plane(shift_y);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = 0; x < whole; x += kRunGroups) {
        convert_(recipe_, rows_at(band.in, recipe_.in_planes, x, y),
                 rows_at(band.out, recipe_.out_planes, x, y), std::min(whole - x, kRunGroups), channels);
      }
      if (const int rest = width - (whole << shift_x); rest != 0) {
        convert_tail(rows_at(band.in, recipe_.in_planes, whole, y),
                     rows_at(band.out, recipe_.out_planes, whole, y), rest, channels);
      }
    }
    for (int y = band.rows.begin; y < band.rows.end && recipe_.has_alpha; ++y) {
      std::memcpy(band.out[kAlpha].row(y), band.in[kAlpha].row(y), band.out[kAlpha].row_bytes());
    }
  }

 private:
  /// `x` and `y` count groups. A lone last row of 4:2:0 makes a pair with itself.
  RunRows rows_at(const Frame& frame, const std::array<int, 3>& planes, int x, int y) const {
    const auto [shift_x, shift_y] = recipe_.chroma;
    const View& first = frame[planes[0]];
    return {{first.pixel(x << shift_x, y << shift_y),
             first.pixel(x << shift_x, std::min((y << shift_y) + shift_y, first.height - 1))},
            {frame[planes[1]].pixel(x, y), frame[planes[2]].pixel(x, y)},
            recipe_.per_alpha != 0 ? frame[kAlpha].pixel(x, y) : nullptr};
  }

  /// Converts the last pixels of a row in padded copies. A lone last pixel makes a pair with itself.
  void convert_tail(const RunRows& in, const RunRows& out, int pixels, Channels& channels) const {
    std::array<std::array<std::uint8_t, kVectorBytes + 2>, 5> padded{};
    const RunRows own{
        {padded[0].data(), padded[1].data()}, {padded[2].data(), padded[3].data()}, padded[4].data()};
    const std::size_t bytes = std::size_t{2} * pixels;
    const std::size_t other_bytes = std::size_t{2} * subsampled(pixels, recipe_.chroma.shift_x);
    for (int i = 0; i < 2; ++i) {
      std::memcpy(own.first[i], in.first[i], bytes);
      std::memcpy(own.first[i] + bytes, in.first[i] + bytes - 2, 2);
      std::memcpy(own.others[i], in.others[i], other_bytes);
    }
    if (in.alpha != nullptr) std::memcpy(padded[4].data(), in.alpha, bytes);
    convert_(recipe_, own, own, kLanes<float>, channels);
    for (int i = 0; i < 2; ++i) {
      if (i <= recipe_.chroma.shift_y) std::memcpy(out.first[i], own.first[i], bytes);
      std::memcpy(out.others[i], own.others[i], other_bytes);
    }
  }

  Recipe recipe_;
  TableMemory tables_;
  void (*convert_)(const Recipe&, const RunRows&, const RunRows&, int, Channels&);
};

OwnedStage host_stage(const Recipe& recipe, const TableMemory& tables, const Layout& out) {
  return std::make_unique<LightStage>(recipe, tables, out);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(light, host_stage)
