#include <cmath>

#include "common/simd/samples.hpp"
#include "kernels/filter/convolve/recipe.hpp"
#include "kernels/filter/shared/sliding.hpp"

HIPCV_SIMD_BEGIN(convolve)

/// Scales, offsets, rounds and clamps a filter response to give an output value.
class Finish {
 public:
  explicit Finish(const Recipe& recipe)
      : scale_(hn::Set(kF32, recipe.scale)),
        offset_(hn::Set(kF32, recipe.offset)),
        black_(hn::Set(kF32, recipe.black)),
        white_(hn::Set(kF32, recipe.white)) {}

  HWY_INLINE I32 operator()(F32 response) const {
    return round_within(response * scale_ + offset_, black_, white_);
  }

 private:
  F32 scale_, offset_, black_, white_;
};

/// Convolves 8-bit planes with 8-bit weights. Each multiply-add instruction handles two taps.
class NarrowConvolution final : public SlidingStage {
 public:
  NarrowConvolution(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, recipe.reach, 2 + recipe.starts[1] / 6.0, 0), recipe_(recipe) {
    allow_skipping_rows();
  }

 private:
  struct Pair {
    const std::uint8_t* first;
    const std::uint8_t* second;
    std::uint32_t weights;  ///< The two 8-bit weights, repeated in both halves of the word
  };

  void fill_row(const RowTask& task) const noexcept override {
    for (const PaddedRows::Part& in : task.in.parts()) {
      switch (recipe_.starts[1] / 2) {
        case 3: convolve<3>(task, in); break;
        case 4: convolve<4>(task, in); break;
        default: convolve<0>(task, in);
      }
    }
  }

  /// `Pairs` is the number of tap pairs in each sum, or 0 to read it at run time.
  template <int Pairs>
  HWY_NOINLINE void convolve(const RowTask& task, const PaddedRows::Part& in) const {
    const int count = recipe_.starts[1] / 2;
    const Response response = recipe_.response;
    std::array<Pair, Pairs != 0 ? 2 * Pairs : kMaxSide * kMaxSide / 2 + 1> pairs{};
    for (int i = 0; i < (response == Response::magnitude ? 2 * count : count); ++i) {
      const Tap* taps = &recipe_.taps[2 * i];
      const auto address = [&](int t) {
        return in[task.y + taps[t].dy] + taps[t].dx * plane().shape.channels;
      };
      const auto byte = [&](int t) {
        return static_cast<std::uint32_t>(static_cast<int>(taps[t].weight) & 0xff);
      };
      pairs[i] = {address(0), address(1), (byte(0) | byte(1) << 8) * 0x10001};
    }
    const auto sums_at = [&](int x, int first) HIPCV_INLINE {
      std::array sums{hn::Zero(kI16), hn::Zero(kI16)};
      repeat<Pairs>(count, [&](int i) HIPCV_INLINE {
        const Pair& pair = pairs[first + i];
        auto products = add_byte_products(load(kU8, pair.first + x), load(kU8, pair.second + x),
                                          hn::BitCast(kI16, repeat_word(pair.weights)));
        sums = {sums[0] + products[0], sums[1] + products[1]};
      });
      return sums;
    };
    const Finish finish(recipe_);
    // `respond` receives the 16-bit lanes of `a` and `b` interleaved, and returns floats.
    const auto through_floats = [&](I16 a, I16 b, const auto& respond) HIPCV_INLINE {
      return narrow_blocks(finish(respond(hn::InterleaveLower(kI16, a, b))),
                           finish(respond(hn::InterleaveUpper(kI16, a, b))));
    };
    if (response == Response::magnitude) {
      return write_part(task, in, [&](int x) HIPCV_INLINE {
        auto along_x = sums_at(x, 0);
        auto along_y = sums_at(x, Pairs != 0 ? Pairs : count);
        return array_of<2>([&](auto half) HIPCV_INLINE {
          return through_floats(along_x[half], along_y[half], [](I16 both) HIPCV_INLINE {
            return hn::Sqrt(to_floats(add_pair_products(hn::Zero(kI32), both, both)));
          });
        });
      });
    }
    const bool stays_whole = recipe_.scale == 1 && recipe_.offset == std::floor(recipe_.offset) &&
                             std::abs(recipe_.offset) < 0x4000;
    const I16 offset = hn::Set(kI16, static_cast<std::int16_t>(stays_whole ? recipe_.offset : 0));
    write_part(task, in, [&](int x) HIPCV_INLINE {
      auto sums = sums_at(x, 0);
      if (response == Response::absolute) sums = {hn::Abs(sums[0]), hn::Abs(sums[1])};
      if (stays_whole) {
        return std::array{hn::SaturatedAdd(sums[0], offset), hn::SaturatedAdd(sums[1], offset)};
      }
      return array_of<2>([&](auto half) HIPCV_INLINE {
        return through_floats(sums[half], sums[half], [](I16 twice) HIPCV_INLINE {
          return to_floats(hn::ShiftRight<16>(hn::BitCast(kI32, twice)));
        });
      });
    });
  }

  template <class Values>
  HWY_INLINE void write_part(const RowTask& task, const PaddedRows::Part& in, const Values& values_at) const {
    const U8 kept = repeat_word(plane().kept_bits());
    const U8 black = hn::Set(kU8, plane().black);
    const U8 white = hn::Set(kU8, plane().white);
    const std::uint8_t* own = in[task.y];
    const std::uint8_t* upcoming = task.upcoming;
    std::uint8_t* out = task.out;
    for_each_vector<kVectorBytes>(in.begin, in.end, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(upcoming, x);
      prefetch(out + x);
      auto values = values_at(x);
      const U8 result = hn::Min(hn::Max(narrow_blocks(values[0], values[1]), black), white);
      store(select_bits(kept, load(kU8, own + x), result), out + x, extent);
    });
  }

  Recipe recipe_;
};

/// Convolves in floats. Each input row is converted once, into a ring buffer in scratch.
template <class T, bool IsExact>
class FloatConvolution final : public SlidingStage {
 public:
  FloatConvolution(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, recipe.reach, 4 + recipe.starts[1] / 2.0,
                     (2 * recipe.reach.height + 1) * kWidening<T> * padded_bytes(plane, recipe.reach.width)),
        recipe_(recipe) {}

 private:
  static constexpr int kSize = sizeof(T);

  float* floats_of(const RowTask& task, int dy) const {
    const int slot = (task.rows_done + dy + reach().height) % (2 * reach().height + 1);
    return reinterpret_cast<float*>(task.scratch) +
           (slot * padded_bytes(plane(), reach().width) + margin_of(plane(), reach().width)) / kSize;
  }

  void fill_row(const RowTask& task) const noexcept override {
    const int padding = plane().low_padding;
    for (int dy = task.rows_done == 0 ? -reach().height : reach().height; dy <= reach().height; ++dy) {
      float* to = floats_of(task, dy);
      for (const PaddedRows::Part& in : task.in.parts(true)) {
        const std::uint8_t* from = in[task.y + dy];
        for (int x = in.begin / kSize, end = in.end / kSize; x < end; x += kLanes<float>) {
          store(to_floats(load_values<T>(from + x * kSize, padding)), to + x);
        }
      }
    }
    std::array<const float*, kMaxSide * kMaxSide> sources;
    for (int t = 0; t < std::max(recipe_.starts[1], recipe_.starts[2]); ++t) {
      sources[t] = floats_of(task, recipe_.taps[t].dy) + recipe_.taps[t].dx * plane().shape.channels;
    }
    const auto sums_at = [&](int x, int which) HIPCV_INLINE {
      auto sums = array_of<kWidening<T>>([](auto /*part*/) HIPCV_INLINE { return hn::Zero(kF32); });
      for (int t = recipe_.starts[which]; t < recipe_.starts[which + 1]; ++t) {
        const F32 weight = hn::Set(kF32, recipe_.taps[t].weight);
        unrolled<kWidening<T>>([&](auto part) HIPCV_INLINE {
          const F32 values = load(kF32, sources[t] + x / kSize + part * kLanes<float>);
          sums[part] = IsExact ? hn::MulAdd(values, weight, sums[part]) : sums[part] + values * weight;
        });
      }
      return sums;
    };
    const Finish finish(recipe_);
    const Response response = recipe_.response;
    const U8 kept = repeat_word(plane().kept_bits());
    for (const PaddedRows::Part& in : task.in.parts()) {
      const std::uint8_t* own = in[task.y];
      for_each_vector<kVectorBytes>(in.begin, in.end, [&](int x, auto extent) HIPCV_INLINE {
        prefetch(task.upcoming, x);
        prefetch(task.out + x);
        auto first = sums_at(x, 0);
        auto second = sums_at(x, 1);
        auto values = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
          if (response == Response::magnitude) {
            return finish(hn::Sqrt(first[i] * first[i] + second[i] * second[i]));
          }
          return finish(response == Response::absolute ? hn::Abs(first[i]) : first[i]);
        });
        store(select_bits(kept, load(kU8, own + x), to_samples<T>(values, padding)), task.out + x, extent);
      });
    }
  }

  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  if (recipe.precision == Precision::narrow) {
    return std::make_unique<NarrowConvolution>(recipe, plane);
  }
  if (plane.is_deep()) {
    return std::make_unique<FloatConvolution<std::uint16_t, false>>(recipe, plane);
  }
  if (recipe.precision == Precision::integer) {
    return std::make_unique<FloatConvolution<std::uint8_t, true>>(recipe, plane);
  }
  return std::make_unique<FloatConvolution<std::uint8_t, false>>(recipe, plane);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(convolve, host_stage)
