// A stage for small windows that keeps all intermediate values in registers. It takes a strip of a few rows
// at a time, and walks down each vector-wide column of the strip in turn.
#pragma once

#include "common/exec/planes.hpp"
#include "common/simd/samples.hpp"
#include "kernels/filter/shared/padded_rows.hpp"

HIPCV_SIMD_BEGIN(filters)

/// A `Walk` is constructed from a function that returns row y of the window, for all rows but the last. Each
/// `step()` takes two more rows and returns two results. A `Walk` defines kWidth and kHeight, which are the
/// window's size, and kStrip, the even number of rows in a strip. A taller strip starts fewer walks, but has
/// more rows to prefetch at once.
template <class T, class Walk>
class ColumnWalkStage final : public Stage {
 public:
  ColumnWalkStage(const PlaneSpec& plane, double cost)
      : Stage({cost, PaddedRows::scratch_bytes(plane.shape, kWidth / 2, kRowsKept)}), plane_(plane) {}

  /// A walk produces rows in pairs, so it reads one extra row when the row count is odd.
  Rows input_rows(Rows rows, int input_height) const override {
    return Rows{rows.begin - kHeight / 2, rows.end + kHeight / 2 + 1}.through_border(input_height,
                                                                                     plane_.border);
  }

  void fill(const Band& band) const noexcept override {
    PaddedRows ring(plane_.bordered(band.in[0]), kWidth / 2, kRowsKept, band.scratch);
    int loaded = band.rows.begin - kHeight / 2;
    for (int top = band.rows.begin; top < band.rows.end; top += kStrip) {
      const int count = std::min(band.rows.end - top, kStrip);
      for (; loaded < top + count + kHeight / 2; ++loaded) ring.load(loaded);
      for (const PaddedRows::Part& part : ring.parts()) run_strip(part, band.out[0], top, count);
    }
  }

 private:
  static constexpr int kWidth = Walk::kWidth;
  static constexpr int kHeight = Walk::kHeight;
  static constexpr int kStrip = Walk::kStrip;
  static constexpr int kRowsKept = kStrip + kHeight - 1;
  /// Each row is prefetched this many bytes ahead. Much further, and the lines would be evicted from L1.
  static constexpr int kAhead = 256;

  HWY_INLINE void run_strip(const PaddedRows::Part& part, const View& out, int top, int count) const {
    const hn::ScalableTag<T> d;
    const std::ptrdiff_t step = out.pixel_bytes();
    const int end = part.end;
    const std::uint32_t kept_bits = plane_.kept_bits();
    const std::ptrdiff_t out_stride = out.row_stride;
    std::array<const std::uint8_t*, kRowsKept> sources;
    for (int i = 0; i < kRowsKept; ++i) sources[i] = part[top - kHeight / 2 + i];
    std::uint8_t* first_out = out.row(top);
    for (int x = part.begin; x < end; x += kVectorBytes) {
      const auto row_at = [&](std::size_t y) HIPCV_INLINE {
        const std::uint8_t* centre = sources[y] + x;
        prefetch(centre, kAhead);
        return array_of<kWidth>(
            [&](auto i) HIPCV_INLINE { return load(d, centre + (int{i()} - kWidth / 2) * step); });
      };
      Walk walk(row_at);
      std::uint8_t* to = first_out + x;
      const int plain_rows = kept_bits == 0 && x + kVectorBytes <= end ? count : 0;
      for (int y = 0; y < count; y += 2, to += 2 * out_stride) {
        auto results = cast_each(kU8, walk.step(row_at(y + kHeight - 1), row_at(y + kHeight)));
        unrolled<2>([&](auto i) HIPCV_INLINE { prefetch(to, int{i()} * out_stride + kAhead); });
        if (HWY_LIKELY(y + 1 < plain_rows)) {
          unrolled<2>([&](auto i) HIPCV_INLINE { store(results[i], to + int{i()} * out_stride); });
          continue;
        }
        unrolled<2>([&](auto i) HIPCV_INLINE {
          if (y + int{i()} == count) return;
          const U8 result =
              select_bits(repeat_word(kept_bits), load(kU8, sources[y + i + kHeight / 2] + x), results[i]);
          std::uint8_t* place = to + int{i()} * out_stride;
          x + kVectorBytes <= end ? store(result, place) : store_partial(result, place, end - x);
        });
      }
    }
  }

  /// Stores a partial vector. If inlined, its call to memcpy() would make the walk spill registers.
  static HWY_NOINLINE void store_partial(U8 result, std::uint8_t* to, int bytes) {
    store(result, to, Part{bytes});
  }

  PlaneSpec plane_;
};

HIPCV_SIMD_END
