// The integer fast path for a recipe with `is_integer` set. It needs no intermediate buffer.
#pragma once

#include <cmath>

#include "common/simd/samples.hpp"
#include "kernels/color/recolor/recipe.hpp"

HIPCV_SIMD_BEGIN(recolor)

class IntegerMatrix {
 public:
  explicit IntegerMatrix(const Recipe& recipe) {
    const auto whole = [](float value) { return static_cast<int>(std::floor(value * (1 << kFactorBits))); };
    for (int r = 0; r < 3; ++r) {
      const std::array<float, 4>& row = recipe.first.rows[r];
      rows_[r] = {{whole(row[0]), whole(row[1]), whole(row[2])},
                  whole(row[3] + 0.5F),
                  static_cast<int>(recipe.low[r]),
                  static_cast<int>(recipe.high[r])};
    }
  }

  HWY_INLINE std::array<U8, 3> operator()(U8 a, U8 b, U8 c) const {
    const auto half_of = [](auto half, auto first, auto second) HIPCV_INLINE {
      const hn::DFromV<decltype(first)> d;
      return half % 2 == 0 ? hn::InterleaveLower(d, first, second) : hn::InterleaveUpper(d, first, second);
    };
    const U8 zero = hn::Zero(kU8);
    auto pairs = array_of<4>(
        [&](auto i) HIPCV_INLINE { return hn::BitCast(kI16, half_of(i, half_of(i / 2, a, b), zero)); });
    auto thirds = array_of<4>([&](auto i) HIPCV_INLINE {
      return half_of(i, hn::BitCast(kI16, half_of(i / 2, c, zero)), hn::Zero(kI16));
    });
    return array_of<3>([&](auto r) HIPCV_INLINE {
      const Row& row = rows_[r];
      auto sums = array_of<4>([&](auto i) HIPCV_INLINE {
        const I32 sum = add_pair_products(hn::Set(kI32, row.offset), pairs[i],
                                          broadcast_pair(row.factors[0], row.factors[1]));
        return hn::ShiftRight<kFactorBits>(
            add_pair_products(sum, thirds[i], broadcast_pair(row.factors[2], 0)));
      });
      const U8 result = narrow_blocks(narrow_blocks(sums[0], sums[1]), narrow_blocks(sums[2], sums[3]));
      return hn::Min(hn::Max(result, hn::Set(kU8, row.low)), hn::Set(kU8, row.high));
    });
  }

 private:
  struct Row {
    std::array<int, 3> factors;
    int offset;
    int low;
    int high;
  };

  std::array<Row, 3> rows_{};
};

/// Recolours part of a row. `Bytes` is a pixel's size, or 1 if planar. `First` is its first colour's offset.
template <int Bytes, int First = 0>
void recolor_run(const IntegerMatrix matrix, const Frame& in, const Frame& out, const Rect& run) {
  constexpr std::size_t kPlanes = Bytes == 1 ? 3 : 1;
  const auto from = array_of<kPlanes>([&](auto p) HIPCV_INLINE { return in[p].pixel(run.x, run.y); });
  const auto to = array_of<kPlanes>([&](auto p) HIPCV_INLINE { return out[p].pixel(run.x, run.y); });
  for_each_vector<kVectorBytes>(run.width, [&](int x, auto extent) HIPCV_INLINE {
    unrolled<kPlanes>([&](auto p) HIPCV_INLINE {
      prefetch<Bytes * kVectorBytes>(from[p] + x * Bytes);
      prefetch<Bytes * kVectorBytes>(to[p] + x * Bytes);
    });
    if constexpr (Bytes == 1) {
      auto colors = matrix(load(kU8, from[0] + x, extent), load(kU8, from[1] + x, extent),
                           load(kU8, from[2] + x, extent));
      unrolled<3>([&](auto c) HIPCV_INLINE { store(colors[c], to[c] + x, extent); });
    } else {
      auto pixels = load_pixels<std::uint8_t, Bytes>(from[0] + x * Bytes, extent);
      auto colors = matrix(pixels[First], pixels[First + 1], pixels[First + 2]);
      unrolled<3>([&](auto c) HIPCV_INLINE { pixels[First + c] = colors[c]; });
      store_pixels(pixels, to[0] + x * Bytes, extent);
    }
  });
}

inline void recolor_integer_row(const Recipe& recipe, const FormatInfo& format, const Frame& in,
                                const Frame& out, const Rect& run) {
  const auto recolor = format.planes() == 3                    ? recolor_run<1>
                       : !format.has(kAlpha)                   ? recolor_run<3>
                       : format.components[kAlpha].offset == 0 ? recolor_run<4, 1>
                                                               : recolor_run<4>;
  recolor(IntegerMatrix(recipe), in, out, run);
}

HIPCV_SIMD_END
