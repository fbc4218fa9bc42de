#include <bit>

#include "common/simd/samples.hpp"
#include "kernels/filter/boxblur/recipe.hpp"
#include "kernels/filter/shared/sliding.hpp"

HIPCV_SIMD_BEGIN(boxblur)

/// Updates the column sums for the task's row. `values(address)` loads samples into lanes of type `Sum`.
template <class Sum, class T, class Values>
HWY_INLINE void sum_columns(const RowTask& task, int reach, Sum* sums, const Values& values) {
  const hn::ScalableTag<Sum> d;
  constexpr int kSize = sizeof(T);
  for (const PaddedRows::Part& in : task.in.parts(true)) {
    const auto update = [&, upcoming = task.upcoming](const auto& sum_at) HIPCV_INLINE {
      for (int x = in.begin / kSize, end = in.end / kSize; x < end; x += kLanes<T>) {
        prefetch(upcoming, x * kSize);
        unrolled<sizeof(Sum) / kSize>([&](auto part) HIPCV_INLINE {
          const int at = x + part * kLanes<Sum>;
          store(sum_at(load(d, sums + at), at * kSize), sums + at);
        });
      }
    };
    if (task.rows_done > 0) {
      const std::uint8_t* entering = in[task.y + reach];
      const std::uint8_t* leaving = in[task.y - reach - 1];
      update([&](auto sum, int at)
                 HIPCV_INLINE { return sum + values(entering + at) - values(leaving + at); });
      continue;
    }
    for (int dy = -reach; dy <= reach; ++dy) {
      const std::uint8_t* row = in[task.y + dy];
      update([&](auto sum, int at)
                 HIPCV_INLINE { return (dy == -reach ? hn::Zero(d) : sum) + values(row + at); });
    }
  }
}

/// For boxes up to this area, multiplying by a 16-bit reciprocal divides every sum exactly.
constexpr int kMostSmallArea = 128;

/// Blurs with a small 8-bit box. `Reach` is the horizontal radius, or 0 to read it at run time.
template <int Reach>
class SmallBox final : public SlidingStage {
 public:
  SmallBox(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, recipe.reach, 3, 4 * padded_bytes(plane, recipe.reach.width)),
        area_(recipe.area()) {}

 private:
  void fill_row(const RowTask& task) const noexcept override {
    const int margin = margin_of(plane(), reach().width);
    auto* columns = reinterpret_cast<std::uint16_t*>(task.scratch) + margin;
    sum_columns<std::uint16_t, std::uint8_t>(
        task, reach().height, columns, [](const void* from) HIPCV_INLINE {
          return hn::PromoteTo(kU16, load(hn::Half<decltype(kU8)>(), from));
        });
    const int step = plane().shape.channels;
    const int size = 2 * reach().width + 1;
    const int shift = std::bit_width(static_cast<unsigned>(area_)) - 1;
    const U16 inverse = hn::Set(kU16, divide_up(0x10000 << shift, area_));
    const U16 rounding = hn::Set(kU16, area_ / 2);
    const std::uint16_t* first = columns - reach().width * step;
    // Loads that straddle cache lines dominate the cost, so nine terms are added as three sums of three.
    constexpr int kTerms = Reach == 4 ? 3 : Reach != 0 ? 2 * Reach + 1 : 0;
    const int gap = Reach == 4 ? 3 * step : step;
    if constexpr (Reach == 4) {
      std::uint16_t* triples = columns + padded_bytes(plane(), Reach) - margin;
      for (int x = 0, end = task.bytes + 2 * gap; x < end; x += kLanes<std::uint16_t>) {
        store(load(kU16, first + x) + load(kU16, first + x + step) + load(kU16, first + x + 2 * step),
              triples + x);
      }
      first = triples;
    }
    std::uint8_t* out = task.out;
    for_each_vector<kVectorBytes>(task.bytes, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(out + x);
      std::array sums{rounding, rounding};
      repeat<kTerms>(size, [&](int i) HIPCV_INLINE {
        unrolled<2>([&](auto half) HIPCV_INLINE {
          sums[half] += load(kU16, first + x + i * gap + half * kLanes<std::uint16_t>);
        });
      });
      const auto mean = [&](U16 sum) HIPCV_INLINE {
        return hn::BitCast(kI16, hn::ShiftRightSame(hn::MulHigh(sum, inverse), shift));
      };
      store(narrow(mean(sums[0]), mean(sums[1])), out + x, extent);
    });
  }

  int area_;
};

/// Blurs with an 8-bit 3x3 box. It sums along each row first, and keeps those sums for the next two rows.
class Box3x3 final : public SlidingStage {
 public:
  explicit Box3x3(const PlaneSpec& plane) : SlidingStage(plane, {1, 1}, 2, 4 * padded_bytes(plane, 1)) {}

 private:
  void fill_row(const RowTask& task) const noexcept override {
    const int step = plane().shape.channels;
    const auto sums_along = [=](const std::uint8_t* at) HIPCV_INLINE {
      auto sides = add_byte_products(load(kU8, at - step), load(kU8, at + step), hn::Set(kI16, 0x0101));
      const U8 middle = load(kU8, at);
      return std::array{sides[0] + hn::BitCast(kI16, hn::InterleaveLower(kU8, middle, hn::Zero(kU8))),
                        sides[1] + hn::BitCast(kI16, hn::InterleaveUpper(kU8, middle, hn::Zero(kU8)))};
    };
    auto* kept = reinterpret_cast<std::int16_t*>(task.scratch);
    std::int16_t* above = kept + task.rows_done % 2 * padded_bytes(plane(), 1);
    std::int16_t* level = kept + (task.rows_done + 1) % 2 * padded_bytes(plane(), 1);
    // The rounding multiplication by this fraction divides every sum of nine samples exactly.
    const I16 ninth = hn::Set(kI16, divide_up(0x8000, 9));
    std::uint8_t* out = task.out;
    const std::uint8_t* upcoming = task.upcoming;
    for (const PaddedRows::Part& in : task.in.parts()) {
      for (int dy = -1; task.rows_done == 0 && dy <= 0; ++dy) {
        const std::uint8_t* row = in[task.y + dy];
        for (int x = in.begin; x < in.end; x += kVectorBytes) {
          auto sums = sums_along(row + x);
          unrolled<2>([&](auto half) HIPCV_INLINE {
            store(sums[half], (dy < 0 ? above : level) + x + half * kLanes<std::int16_t>);
          });
        }
      }
      const std::uint8_t* entering = in[task.y + 1];
      for_each_vector<kVectorBytes>(in.begin, in.end, [&](int x, auto extent) HIPCV_INLINE {
        prefetch(upcoming, x);
        prefetch(out + x);
        auto below = sums_along(entering + x);
        auto means = array_of<2>([&](auto half) HIPCV_INLINE {
          const int at = x + half * kLanes<std::int16_t>;
          const I16 total = load(kI16, above + at) + load(kI16, level + at) + below[half];
          store(below[half], above + at);
          return hn::MulFixedPoint15(total, ninth);
        });
        store(narrow_blocks(means[0], means[1]), out + x, extent);
      });
    }
  }
};

/// Computes per-channel prefix sums. They may wrap around, since only their differences are used.
template <int Channels>
void running_totals(const std::int32_t* values, std::int32_t* totals, int count) {
  constexpr int kCount = kLanes<std::int32_t>;
  constexpr auto kLastPixel = [](int i) { return kCount - Channels + i % Channels; };
  const auto last_pixel = hn::IndicesFromVec(kI32, table<std::int32_t, kLastPixel>());
  const I32 lanes = table<std::int32_t, [](int i) { return i; }>();
  I32 carried = hn::Zero(kI32);
  for (int x = 0; x < count; x += kCount) {
    I32 sums = load(kI32, values + x);
    unrolled<std::bit_width(unsigned{(kCount - 1) / Channels})>([&](auto round) HIPCV_INLINE {
      const I32 source = lanes - hn::Set(kI32, Channels << round);
      const auto earlier = hn::IndicesFromVec(kI32, hn::Max(source, hn::Zero(kI32)));
      sums += hn::IfThenZeroElse(source < hn::Zero(kI32), hn::TableLookupLanes(sums, earlier));
    });
    store(sums + carried, totals + x);
    // Shuffling `carried` lengthens the loop's dependency chain, and only 3-channel pixels need that.
    if constexpr (Channels == 3) {
      carried = hn::TableLookupLanes(sums + carried, last_pixel);
    } else {
      carried += hn::TableLookupLanes(sums, last_pixel);
    }
  }
}

template <class T>
class AnyBox final : public SlidingStage {
 public:
  AnyBox(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(plane, recipe.reach, 6, 2 * kWidening<T> * padded_bytes(plane, recipe.reach.width)),
        recipe_(recipe) {}

 private:
  void fill_row(const RowTask& task) const noexcept override {
    constexpr int kSize = sizeof(T);
    const int margin = margin_of(plane(), reach().width);
    const int padding = plane().low_padding;
    auto* columns = reinterpret_cast<std::int32_t*>(task.scratch) + margin / kSize;
    sum_columns<std::int32_t, T>(task, reach().height, columns, [=](const void* from) HIPCV_INLINE {
      return load_values<T>(from, padding);
    });

    const int channels = plane().shape.channels;
    const int side = reach().width * channels;
    std::int32_t* totals = columns + (padded_bytes(plane(), reach().width) - margin + kLineBytes) / kSize;
    std::fill_n(totals - kMaxComponents, kMaxComponents, 0);
    std::array{running_totals<1>, running_totals<2>, running_totals<3>, running_totals<4>}[channels - 1](
        columns - side, totals, task.bytes / kSize + 2 * side);

    const I32 middle_sum = hn::Set(kI32, static_cast<int>(recipe_.middle_sum()));
    const F32 inverse = hn::Set(kF32, recipe_.inverse_area);
    const F32 no_fraction = hn::Set(kF32, 0x1.8p23F);
    const I32 origin = hn::BitCast(kI32, no_fraction) - hn::Set(kI32, recipe_.middle);
    std::uint8_t* out = task.out;
    for_each_vector<kVectorBytes>(task.bytes, [&](int x, auto extent) HIPCV_INLINE {
      prefetch(out + x);
      auto means = array_of<kWidening<T>>([&](auto part) HIPCV_INLINE {
        const std::int32_t* at = totals + x / kSize + part * kLanes<float>;
        const I32 sum = load(kI32, at + 2 * side) - load(kI32, at - channels) - middle_sum;
        return hn::BitCast(kI32, to_floats(sum) * inverse + no_fraction) - origin;
      });
      store(to_samples<T>(means, padding), out + x, extent);
    });
  }

  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  if (plane.is_deep()) return std::make_unique<AnyBox<std::uint16_t>>(recipe, plane);
  if (recipe.area() > kMostSmallArea) return std::make_unique<AnyBox<std::uint8_t>>(recipe, plane);
  if (recipe.reach == Size{1, 1}) return std::make_unique<Box3x3>(plane);
  switch (recipe.reach.width) {
    case 1: return std::make_unique<SmallBox<1>>(recipe, plane);
    case 2: return std::make_unique<SmallBox<2>>(recipe, plane);
    case 4: return std::make_unique<SmallBox<4>>(recipe, plane);
    default: return std::make_unique<SmallBox<0>>(recipe, plane);
  }
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(boxblur, host_stage)
