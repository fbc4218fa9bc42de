#include "common/simd/samples.hpp"
#include "kernels/filter/gaussian/recipe.hpp"
#include "kernels/filter/shared/sliding.hpp"

HIPCV_SIMD_BEGIN(gaussian)

/// Returns pointers to rows y - i and y + i, for each i from 0 to `reach`.
template <int MostReach>
HWY_INLINE auto pairs_of_rows(const PaddedRows::Part& part, int y, int reach) {
  std::array<std::array<const std::uint8_t*, 2>, MostReach + 1> rows;
  for (int i = 0; i <= reach; ++i) rows[i] = {part[y - i], part[y + i]};
  return rows;
}

/// Blurs 8-bit planes in 16-bit lanes. `Reach` is the radius on both axes, or 0 to read it at run time.
template <int Reach>
class ShortGaussian final : public SlidingStage {
 public:
  ShortGaussian(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, {recipe.across.reach, recipe.down.reach}, 2 + recipe.down.reach,
                     2 * padded_bytes(plane, recipe.across.reach)),
        recipe_(recipe) {
    allow_skipping_rows();
  }

 private:
  static constexpr int kMostReach = Reach != 0 ? Reach : kMaxShortReach;
  static constexpr int kPairs = Reach != 0 ? Reach + 1 : 0;

  void fill_row(const RowTask& task) const noexcept override {
    const int margin = margin_of(plane(), reach().width);
    auto* middle = reinterpret_cast<std::uint16_t*>(task.scratch) + margin;
    for (const PaddedRows::Part& part : task.in.parts(true)) down(task, part, middle);
    across(task, middle);
  }

  HWY_INLINE void down(const RowTask& task, const PaddedRows::Part& part, std::uint16_t* middle) const {
    const int pairs = (Reach != 0 ? Reach : reach().height) + 1;
    const auto rows = pairs_of_rows<kMostReach>(part, task.y, pairs - 1);
    const auto weights = first_of<kMostReach + 1>(recipe_.down.short_weights.data());
    const I16 both_times_64 = hn::Set(kI16, 0x4040);
    const std::uint8_t* upcoming = task.upcoming;
    for (int x = part.begin, end = part.end; x < end; x += kVectorBytes) {
      prefetch(upcoming, x);
      std::array sums{hn::Zero(kU16), hn::Zero(kU16)};
      repeat<kPairs>(pairs, [&](int i) HIPCV_INLINE {
        auto both = add_byte_products(load(kU8, rows[i][0] + x), load(kU8, rows[i][1] + x), both_times_64);
        unrolled<2>([&](auto half) HIPCV_INLINE {
          sums[half] += hn::MulHigh(hn::BitCast(kU16, both[half]), hn::Set(kU16, weights[i]));
        });
      });
      auto ordered = halves_in_order(sums[0], sums[1]);
      unrolled<2>([&](auto half)
                      HIPCV_INLINE { store(ordered[half], middle + x + half * kLanes<std::uint16_t>); });
    }
  }

  HWY_INLINE void across(const RowTask& task, const std::uint16_t* middle) const {
    const int pairs = reach().width + 1;
    const int step = plane().shape.channels;
    const auto weights = first_of<kMostReach + 1>(recipe_.across.short_weights.data());
    const U16 rounding = hn::Set(kU16, recipe_.short_rounding());
    std::uint8_t* out = task.out;
    for_each_vector<kVectorBytes>(task.bytes, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(out + x);
      std::array sums{rounding, rounding};
      repeat<kPairs>(pairs, [&](int i) HIPCV_INLINE {
        unrolled<2>([&](auto half) HIPCV_INLINE {
          const std::uint16_t* centre = middle + x + half * kLanes<std::uint16_t>;
          sums[half] += hn::MulHigh(load(kU16, centre - i * step) + load(kU16, centre + i * step),
                                    hn::Set(kU16, weights[i]));
        });
      });
      store(narrow(hn::BitCast(kI16, hn::ShiftRight<8>(sums[0])),
                   hn::BitCast(kI16, hn::ShiftRight<8>(sums[1]))),
            out + x, extent);
    });
  }

  Recipe recipe_;
};

template <class T>
class FloatGaussian final : public SlidingStage {
 public:
  FloatGaussian(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, {recipe.across.reach, recipe.down.reach}, 4 * (1 + recipe.down.reach),
                     kWidening<T> * padded_bytes(plane, recipe.across.reach)),
        recipe_(recipe) {
    allow_skipping_rows();
  }

 private:
  /// Returns weighted sums for a vector of samples. `pair(i, lane)` adds the two samples at distance i.
  template <class Pair>
  static HWY_INLINE auto weigh(const Axis& axis, const Pair& pair) {
    auto sums = array_of<kWidening<T>>([](auto /*part*/) HIPCV_INLINE { return hn::Zero(kF32); });
    for (int i = 0; i <= axis.reach; ++i) {
      const F32 weight = hn::Set(kF32, axis.weights[i]);
      unrolled<kWidening<T>>([&](auto part)
                                 HIPCV_INLINE { sums[part] += pair(i, part * kLanes<float>) * weight; });
    }
    return sums;
  }

  void fill_row(const RowTask& task) const noexcept override {
    constexpr int kSize = sizeof(T);
    const int margin = margin_of(plane(), reach().width);
    const int padding = plane().low_padding;
    float* middle = reinterpret_cast<float*>(task.scratch) + margin / kSize;
    for (const PaddedRows::Part& in : task.in.parts(true)) {
      const auto rows = pairs_of_rows<kMaxReach>(in, task.y, reach().height);
      for (int x = in.begin; x < in.end; x += kVectorBytes) {
        prefetch(task.upcoming, x);
        auto sums = weigh(recipe_.down, [&](int i, int lane) HIPCV_INLINE {
          const int at = x + lane * kSize;
          return to_floats(load_values<T>(rows[i][0] + at, padding) +
                           load_values<T>(rows[i][1] + at, padding));
        });
        unrolled<kWidening<T>>(
            [&](auto part) HIPCV_INLINE { store(sums[part], middle + x / kSize + part * kLanes<float>); });
      }
    }
    const int step = plane().shape.channels;
    const F32 most = hn::Set(kF32, plane().max_value);
    for_each_vector<kVectorBytes>(task.bytes, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(task.out + x);
      const float* centre = middle + x / kSize;
      auto sums = weigh(recipe_.across, [&](int i, int lane) HIPCV_INLINE {
        return load(kF32, centre + lane - i * step) + load(kF32, centre + lane + i * step);
      });
      auto values = array_of<kWidening<T>>(
          [&](auto part) HIPCV_INLINE { return round_within(sums[part], hn::Zero(kF32), most); });
      store(to_samples<T>(values, padding), task.out + x, extent);
    });
  }

  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  if (plane.is_deep()) return std::make_unique<FloatGaussian<std::uint16_t>>(recipe, plane);
  if (!recipe.is_short) return std::make_unique<FloatGaussian<std::uint8_t>>(recipe, plane);
  switch (recipe.down.reach == recipe.across.reach ? recipe.down.reach : 0) {
    case 1: return std::make_unique<ShortGaussian<1>>(recipe, plane);
    case 2: return std::make_unique<ShortGaussian<2>>(recipe, plane);
    case 3: return std::make_unique<ShortGaussian<3>>(recipe, plane);
    default: return std::make_unique<ShortGaussian<0>>(recipe, plane);
  }
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(gaussian, host_stage)
