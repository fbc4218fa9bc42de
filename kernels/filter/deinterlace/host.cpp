// Motion is measured with saturating arithmetic in lanes as wide as a sample. Only the filters need wider
// ones.
#include "common/simd/rows.hpp"
#include "common/simd/samples.hpp"
#include "kernels/filter/deinterlace/recipe.hpp"

HIPCV_SIMD_BEGIN(deinterlace)

/// Holds weighted sums for the lower and the upper half of each block of samples.
template <class Wide>
struct Sums {
  Wide lower;
  Wide upper;
};

template <class Wide>
HWY_INLINE Sums<Wide> operator+(Sums<Wide> a, Sums<Wide> b) {
  return {a.lower + b.lower, a.upper + b.upper};
}

/// Returns `weight * (a + b)`.
HWY_INLINE Sums<I16> weigh(U8 a, U8 b, int weight) {
  auto sums = add_byte_products(a, b, hn::BitCast(kI16, hn::Set(kU8, static_cast<std::uint8_t>(weight))));
  return {sums[0], sums[1]};
}

/// The samples are first moved to the signed range. A filter's weights add up to 1, so rounded() undoes that.
HWY_INLINE Sums<I32> weigh(U16 a, U16 b, int weight) {
  const U16 sign = hn::Set(kU16, 0x8000);
  const I16 first = hn::BitCast(kI16, a ^ sign);
  const I16 second = hn::BitCast(kI16, b ^ sign);
  const I16 weights = broadcast_pair(weight, weight);
  return {add_pair_products(hn::Zero(kI32), hn::InterleaveLower(kI16, first, second), weights),
          add_pair_products(hn::Zero(kI32), hn::InterleaveUpper(kI16, first, second), weights)};
}

/// Returns the sums as samples, with saturation.
HWY_INLINE U8 rounded(Sums<I16> sums) {
  const I16 half = hn::Set(kI16, 1 << kWeightBits >> 1);
  return narrow_blocks(hn::ShiftRight<kWeightBits>(sums.lower + half),
                       hn::ShiftRight<kWeightBits>(sums.upper + half));
}

HWY_INLINE U16 rounded(Sums<I32> sums) {
  const I32 half = hn::Set(kI32, 1 << kWeightBits >> 1);
  const I16 values = narrow_blocks(hn::ShiftRight<kWeightBits>(sums.lower + half),
                                   hn::ShiftRight<kWeightBits>(sums.upper + half));
  return hn::BitCast(kU16, values) ^ hn::Set(kU16, 0x8000);
}

template <class V>
HWY_INLINE V mean_rounded_down(V a, V b) {
  return hn::AverageRound(a, b) - ((a ^ b) & hn::Set(hn::DFromV<V>(), 1));
}

/// `tap(i)` loads a tap. `least_change` is all ones if the adjacent fields' detail is not to be used.
template <class V, class Tap>
HWY_INLINE V adapted(const Tap& tap, V least_change) {
  const V zero = hn::Zero(hn::DFromV<V>());
  const V above = tap(kAbove);
  const V below = tap(kBelow);
  const auto change_from = [&](int field) HIPCV_INLINE {
    return mean_rounded_down(absolute_difference(tap(field), above),
                             absolute_difference(tap(field + 1), below));
  };
  const V change = absolute_difference(tap(kBefore + 2), tap(kAfter + 2));
  const V motion = hn::Max(hn::ShiftRight<1>(change), hn::Max(change_from(kEarlier), change_from(kLater)));

  // Where the woven rows would form a comb, the estimate may go as far as it takes to remove the comb.
  const auto woven = [&](int i) HIPCV_INLINE { return hn::AverageRound(tap(kBefore + i), tap(kAfter + i)); };
  const V still = woven(2);
  const V upper = woven(1);
  const V lower = woven(3);
  const V high = hn::Max(above, below);
  const V low = hn::Min(above, below);
  const V ridge = hn::Min(hn::SaturatedSub(still, high),
                          hn::Max(hn::SaturatedSub(upper, above), hn::SaturatedSub(lower, below)));
  const V groove = hn::Min(hn::SaturatedSub(low, still),
                           hn::Max(hn::SaturatedSub(above, upper), hn::SaturatedSub(below, lower)));
  const V leeway = hn::IfThenZeroElse(motion == zero, hn::Max(motion, ridge | groove));

  const V far_above = tap(kFarAbove);
  const V far_below = tap(kFarBelow);
  const V plain = rounded(weigh(above, below, kBobNear) + weigh(far_above, far_below, kBobFar));
  const V detailed = rounded(weigh(above, below, kCoarseNear) + weigh(far_above, far_below, kCoarseFar) +
                             weigh(still, still, kFineMiddle) + weigh(upper, lower, kFineNear) +
                             weigh(woven(0), woven(4), kFineFar));
  const V estimate =
      hn::IfThenElse(hn::SaturatedSub(high - low, change | least_change) == zero, plain, detailed);
  return hn::Min(hn::Max(estimate, hn::SaturatedSub(still, leeway)), hn::SaturatedAdd(still, leeway));
}

using TapRows = std::array<const std::uint8_t*, kAdaptiveTaps>;

/// Fills a row of at least one vector. The last vector overlaps the one before it. `next_row` is the likely
/// offset in bytes from a tap to the next row of its field.
template <class Sample, bool IsAdaptive>
void estimate_row(const Recipe& recipe, const TapRows& taps, std::uint8_t* to, int bytes,
                  std::ptrdiff_t next_row) {
  const hn::ScalableTag<Sample> d;
  const TapRows rows = taps;  // The stores cannot alias this copy.
  const auto least_change = recipe.is_one_sided ? hn::Not(hn::Zero(d)) : hn::Zero(d);
  const auto max_value = hn::Set(d, static_cast<Sample>(recipe.max_value));
  const int padding = recipe.low_padding;
  const int near_weight = recipe.near_weight();
  const int far_weight = recipe.far_weight();
  for (int start = 0; start < bytes; start += kVectorBytes) {
    const int x = std::min(start, bytes - kVectorBytes);
    const auto tap = [&](int i) HIPCV_INLINE {
      const auto stored = load(d, rows[i] + x);
      return sizeof(Sample) == 1 ? stored : hn::ShiftRightSame(stored, padding);
    };
    prefetch(to + x);
    prefetch(rows[kFarBelow] + x, next_row);
    auto result = hn::Zero(d);
    if constexpr (IsAdaptive) {
      prefetch(rows[kEarlier + 1] + x, next_row);
      prefetch(rows[kLater + 1] + x, next_row);
      prefetch(rows[kBefore + 4] + x, next_row);
      prefetch(rows[kAfter + 4] + x, next_row);
      result = adapted(tap, least_change);
    } else {
      result = rounded(weigh(tap(kAbove), tap(kBelow), near_weight) +
                       weigh(tap(kFarAbove), tap(kFarBelow), far_weight));
    }
    store(sizeof(Sample) == 1 ? result : hn::ShiftLeftSame(hn::Min(result, max_value), padding), to + x);
  }
}

class FieldStage final : public Stage {
 public:
  FieldStage(const Recipe& recipe, bool is_deep)
      : Stage({.cost = recipe.method == Method::adaptive ? 4.0 : 1.5}),
        recipe_(recipe),
        taps_(recipe.method == Method::adaptive ? kAdaptiveTaps : kSimpleTaps),
        estimate_(
            taps_ == kAdaptiveTaps
                ? (is_deep ? &estimate_row<std::uint16_t, true> : &estimate_row<std::uint8_t, true>)
                : (is_deep ? &estimate_row<std::uint16_t, false> : &estimate_row<std::uint8_t, false>)) {}

  Rows input_rows(Rows rows, int /*input_height*/) const override {
    const int reach = recipe_.method == Method::blend ? 1 : 3;
    return Rows{std::max(rows.begin - reach, 0), std::min(rows.end + reach, recipe_.height)}.in_plane(
        recipe_.row_shift);
  }

  void fill(const Band& band) const noexcept override {
    const View& own = band.in[0];
    const View& out = band.out[0];
    const int bytes = out.row_bytes();
    TapRows rows{};
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      if (recipe_.copies_row(y)) {
        copy_bytes(own.row(recipe_.stored_row(y)), out.row(y), bytes, 0);
        continue;
      }
      for (int tap = 0; tap < taps_; ++tap) rows[tap] = recipe_.tap_row(own, tap, y);
      if (bytes >= kVectorBytes) {
        estimate_(recipe_, rows, out.row(y), bytes, own.row_stride * (2 >> recipe_.row_shift));
      } else {
        estimate_short_row(rows, out.row(y), bytes);
      }
    }
  }

 private:
  void estimate_short_row(TapRows rows, std::uint8_t* to, int bytes) const {
    std::array<std::array<std::uint8_t, kVectorBytes>, kAdaptiveTaps + 1> padded{};
    for (int tap = 0; tap < taps_; ++tap) {
      std::memcpy(padded[tap].data(), rows[tap], bytes);
      rows[tap] = padded[tap].data();
    }
    estimate_(recipe_, rows, padded.back().data(), kVectorBytes, 0);
    std::memcpy(to, padded.back().data(), bytes);
  }

  const Recipe& recipe_;
  int taps_;
  void (*estimate_)(const Recipe&, const TapRows&, std::uint8_t*, int, std::ptrdiff_t);
};

OwnedStage host_stage(const Recipe& recipe, const View& shape) {
  return std::make_unique<FieldStage>(recipe, shape.type == SampleType::u16);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(deinterlace, host_stage)
