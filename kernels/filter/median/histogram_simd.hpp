// Large 8-bit medians, in a time that does not grow with the window (Perreault and Hébert, 2007). Each column
// keeps a histogram of its samples in the window's rows, and the window's histogram is their sum. Histograms
// have two levels, for the high and the low four bits. Bins are cumulative, so one comparison finds a rank.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/filter/median/recipe.hpp"

HIPCV_SIMD_BEGIN(median)

/// Sixteen counts of 16 bits.
class WideBins {
 public:
  HWY_INLINE void clear() {
    unrolled<kParts>([&](auto i) HIPCV_INLINE { parts_[i] = hn::Zero(kD); });
  }

  HWY_INLINE void add(const std::uint8_t* bins) {
    unrolled<kParts>([&](auto i) HIPCV_INLINE { parts_[i] += part_of(bins, i); });
  }

  HWY_INLINE void exchange(const std::uint8_t* entering, const std::uint8_t* leaving) {
    unrolled<kParts>([&](auto i) HIPCV_INLINE { parts_[i] += part_of(entering, i) - part_of(leaving, i); });
  }

  /// Returns the bin that holds the sample of this rank, counted from 0.
  HWY_INLINE int bin_of(int rank) const {
    int bin = 16;
    unrolled<kParts>([&](auto i) HIPCV_INLINE {
      bin -= static_cast<int>(hn::CountTrue(kD, parts_[i] > hn::Set(kD, static_cast<std::int16_t>(rank))));
    });
    return bin;
  }

  HWY_INLINE void store_to(std::int16_t* counts) const {
    unrolled<kParts>([&](auto i) HIPCV_INLINE { store(parts_[i], counts + i * kPartLanes); });
  }

 private:
  using D = hn::CappedTag<std::int16_t, 16>;
  static constexpr D kD{};
  static constexpr int kPartLanes = std::min(kLanes<std::int16_t>, 16);
  static constexpr std::size_t kParts = 16 / kPartLanes;

  static HWY_INLINE hn::Vec<D> part_of(const std::uint8_t* bins, int part) {
    return hn::PromoteTo(kD, load(hn::Rebind<std::uint8_t, D>(), bins + part * kPartLanes));
  }

  std::array<hn::Vec<D>, kParts> parts_;
};

class HistogramMedian final : public Stage {
 public:
  HistogramMedian(Size reach, const PlaneSpec& plane)
      : Stage({200, sizeof(Stripe)}), plane_(plane), reach_(reach) {}

  Rows input_rows(Rows rows, int input_height) const override {
    return Rows{rows.begin - reach_.height, rows.end + reach_.height}.through_border(input_height,
                                                                                     plane_.border);
  }

 private:
  static constexpr int kStripeWidth = 256;
  /// The count is odd, to spread a column's fine bins over the cache sets.
  static constexpr int kColumns = kStripeWidth + kMaxSize + 2;

  using Bins = std::array<std::uint8_t, 16>;

  /// The column histograms for one channel of a vertical stripe of the plane.
  struct Stripe {
    std::array<Bins, kColumns> coarse;
    std::array<std::array<Bins, kColumns>, 16> fine;
    std::array<int, kColumns> offsets;  ///< Byte offsets in a row; negative for the border colour
  };

  /// Adds row y to each column's histogram, or takes it away.
  template <bool Adds>
  void count_row(const BorderedPlane& in, int y, int channel, int columns, Stripe& stripe) const {
    static constexpr auto kSteps = [] {
      std::array<std::uint8_t, 32> steps{};
      std::fill(steps.begin() + 16, steps.end(), Adds ? 1 : 255);
      return steps;
    }();
    const auto count = [](Bins& bins, int bin) HIPCV_INLINE {
      store(load(kBlock, bins.data()) + load(kBlock, &kSteps[16 - bin]), bins.data());
    };
    const int source = border_index(y, in.view.height, in.border);
    const std::uint8_t* row = in.view.row(std::max(source, 0));
    const int color = static_cast<int>(in.color >> 8 * channel & 0xff);
    for (int x = 0; x < columns; ++x) {
      const int value = (source | stripe.offsets[x]) < 0 ? color : row[stripe.offsets[x]];
      count(stripe.coarse[x], value >> 4);
      count(stripe.fine[value >> 4][x], value & 15);
    }
  }

  void find_medians(const Stripe& stripe, int count, int step, std::uint8_t* out) const {
    const int size = 2 * reach_.width + 1;
    const int rank = size * (2 * reach_.height + 1) / 2;
    WideBins coarse;
    coarse.clear();
    for (int x = 0; x < size; ++x) coarse.add(stripe.coarse[x].data());
    // Only the fine histogram that holds the median is updated. The others catch up when next needed.
    std::array<WideBins, 16> saved{};
    std::array<int, 16> saved_at{};
    saved_at.fill(-size);
    WideBins fine = coarse;
    int in_use = 0;
    int fine_at = -size;
    std::array<std::int16_t, 17> below{};
    for (int x = 0; x < count; ++x) {
      const int high = coarse.bin_of(rank);
      coarse.store_to(&below[1]);
      coarse.exchange(stripe.coarse[x + size].data(), stripe.coarse[x].data());
      if (high != in_use) {
        saved[in_use] = fine;
        fine = saved[high];
        saved_at[in_use] = std::exchange(fine_at, saved_at[high]);
        in_use = high;
      }
      const Bins* columns = stripe.fine[high].data();
      if (2 * (x - fine_at) > size) {
        fine.clear();
        for (int i = 0; i < size; ++i) fine.add(columns[x + i].data());
        fine_at = x;
      }
      for (; fine_at < x; ++fine_at) fine.exchange(columns[fine_at + size].data(), columns[fine_at].data());
      out[x * step] = static_cast<std::uint8_t>(16 * high + fine.bin_of(rank - below[high]));
    }
  }

  void fill(const Band& band) const noexcept override {
    const View in = band.in[0];
    const View out = band.out[0];
    const Rows rows = band.rows;
    const BorderedPlane plane = plane_.bordered(in);
    for (int left = 0; left < out.width; left += kStripeWidth) {
      const int count = std::min(out.width - left, kStripeWidth);
      const int columns = count + 2 * reach_.width;
      for (int c = 0; c < out.channels; ++c) {
        Stripe& stripe = *new (band.scratch) Stripe{};
        for (int x = 0; x < columns; ++x) {
          stripe.offsets[x] = border_index(left - reach_.width + x, in.width, plane.border) * in.channels + c;
        }
        for (int y = rows.begin - reach_.height; y < rows.begin + reach_.height; ++y) {
          count_row<true>(plane, y, c, columns, stripe);
        }
        for (int y = rows.begin; y < rows.end; ++y) {
          count_row<true>(plane, y + reach_.height, c, columns, stripe);
          find_medians(stripe, count, out.channels, out.pixel(left, y) + c);
          count_row<false>(plane, y - reach_.height, c, columns, stripe);
        }
      }
    }
  }

  PlaneSpec plane_;
  Size reach_;
};

HIPCV_SIMD_END
