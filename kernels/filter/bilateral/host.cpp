#include "common/simd/samples.hpp"
#include "kernels/filter/bilateral/disc.hpp"
#include "kernels/filter/shared/sliding.hpp"

HIPCV_SIMD_BEGIN(bilateral)

template <class T>
HWY_INLINE F32 fast_exp2(F32 power) {
  constexpr auto kSeries = power_series<T>();
  const F32 no_fraction = hn::Set(kF32, 0x1.8p23F);
  const F32 whole = power + no_fraction;
  const F32 fraction = power - (whole - no_fraction);
  F32 sum = hn::Set(kF32, kSeries[0]);
  unrolled<kSeries.size() - 1>([&](auto i)
                                   HIPCV_INLINE { sum = sum * fraction + hn::Set(kF32, kSeries[i + 1]); });
  return hn::BitCast(kF32, hn::BitCast(kI32, sum) + hn::ShiftLeft<23>(hn::BitCast(kI32, whole)));
}

/// Converts each input row once to planar floats, in a ring buffer. Filtering is then three short loops over
/// a few pixels at a time, because one long loop would mostly stall on its own dependency chain.
template <class Kind>
class HostBilateral final : public SlidingStage {
 public:
  HostBilateral(const Recipe& recipe, Disc disc, const PlaneSpec& plane)
      : SlidingStage(plane, recipe.reach, 10 * (1 + recipe.reach.width * recipe.reach.height),
                     (std::size_t{2} * (recipe.reach.height + 1) * kChannels * stride_of(plane) +
                      disc.weight_rows * weight_stride(disc, plane)) *
                         sizeof(float)),
        disc_(std::move(disc)),
        color_(recipe.color) {}

 private:
  using T = typename Kind::Sample;
  static constexpr int kChannels = Kind::kChannels;
  static constexpr int kMargin = 32;
  static constexpr int kChunk = 128;

  /// The addresses of a tap's sample and weight for pixel 0.
  struct Tap {
    const float* samples;
    float* weights;
  };

  static int stride_of(const PlaneSpec& plane) { return round_up(plane.shape.width + 2 * kMargin, 64) + 80; }

  static std::size_t weight_stride(const Disc& disc, const PlaneSpec& plane) {
    return disc.shares_weights ? stride_of(plane) : kChunk;
  }

  /// Returns a row of scratch. Slot 0 holds the output, and the weights come after the last slot.
  FloatRows slot(const RowTask& task, int index) const {
    const int stride = stride_of(plane());
    return {reinterpret_cast<float*>(task.scratch) + index * kChannels * stride, stride};
  }

  FloatRows floats_of(const RowTask& task, int dy) const {
    const FloatRows row = slot(task, 1 + (task.rows_done + dy + reach().height) % (2 * reach().height + 1));
    return {row.first + kMargin, row.stride};
  }

  /// Returns the addresses of tap `index` for the pixels of row `task.y + dy`.
  Tap place_of(const RowTask& task, std::size_t index, int dy) const {
    const Disc::Tap& tap = disc_.taps[index];
    const bool borrows = index < disc_.first_weighed();
    const int turn = (task.rows_done + dy + reach().height + (borrows ? tap.dy : 0)) % (std::abs(tap.dy) + 1);
    float* weights = slot(task, 2 * reach().height + 2).first +
                     (tap.first_row + (disc_.shares_weights ? turn : 0)) * weight_stride(disc_, plane());
    return {floats_of(task, dy + tap.dy).first + tap.dx,
            weights + (disc_.shares_weights ? kMargin : 0) + (borrows ? tap.dx : 0)};
  }

  void unpack(const RowTask& task, int dy, int width) const {
    for (const PaddedRows::Part& in : task.in.parts()) {
      // A pixel that straddles two parts is converted with the second, which may read that far back. The
      // first and last parts also convert the border.
      const int first = in.begin == 0 ? -reach().width : in.begin / Kind::kBytes;
      const int end = in.end == task.bytes ? width + reach().width : in.end / Kind::kBytes;
      const FloatRows row = floats_of(task, dy);
      if (in.begin < in.end) {
        unpack_pixels<Kind>(in[task.y + dy] + first * Kind::kBytes, end - first, plane().low_padding,
                            {row.first + first, row.stride});
      }
    }
  }

  void fill_row(const RowTask& task) const noexcept override {
    const int width = task.bytes / Kind::kBytes;
    for (int dy = task.rows_done == 0 ? -reach().height : reach().height; dy <= reach().height; ++dy) {
      unpack(task, dy, width);
    }

    // Shared weights are also needed for the border pixels, and for the rows above the band.
    const int left = disc_.shares_weights ? -kMargin / 2 : 0;
    const int right = width + (disc_.shares_weights ? reach().width : 0);
    const std::size_t count = disc_.taps.size();
    for (int dy = disc_.shares_weights && task.rows_done == 0 ? -reach().height : 0; dy < 0; ++dy) {
      for (std::size_t i = disc_.first_weighed(); i < count; ++i) {
        weigh(floats_of(task, dy), place_of(task, i, dy), disc_.taps[i].power, left, right, 0);
      }
    }

    std::array<Tap, kMaxDiameter * kMaxDiameter> taps;
    for (std::size_t i = 0; i < count; ++i) taps[i] = place_of(task, i, 0);
    const FloatRows own = floats_of(task, 0);
    for (int x = 0; x < right; x += kChunk) {
      prefetch<kChunk * Kind::kBytes>(task.upcoming, x * Kind::kBytes);
      prefetch<kChunk * Kind::kBytes>(task.out, x * Kind::kBytes);
      const int origin = disc_.shares_weights ? 0 : x;
      for (std::size_t i = disc_.first_weighed(); i < count; ++i) {
        weigh(own, taps[i], disc_.taps[i].power, x == 0 ? left : x, std::min(x + kChunk, right), origin);
      }
      average(own, {taps.data(), count}, x, std::min(x + kChunk, width), origin, slot(task, 0));
    }
    pack_pixels<Kind>(slot(task, 0), width, plane().low_padding, task.out);
  }

  /// Computes one tap's weights for pixels [begin, end). `tap.weights[0]` belongs to pixel `origin`.
  HWY_INLINE void weigh(FloatRows own, Tap tap, float tap_power, int begin, int end, int origin) const {
    const F32 color = hn::Set(kF32, color_);
    const F32 power = hn::Set(kF32, tap_power);
    auto size_bits = array_of<kChannels>([&](auto c) HIPCV_INLINE {
      return hn::BitCast(
          kF32, hn::Set(kI32, kChannels == 4 && int{c()} == plane().unused_channel ? 0 : 0x7fffffff));
    });
    for (std::ptrdiff_t x = begin; x < end; x += kLanes<float>) {
      const auto size = [&](int c) HIPCV_INLINE {
        return (load(kF32, tap.samples + c * own.stride + x) - load(kF32, own[c] + x)) & size_bits[c];
      };
      F32 distance = size(0);
      unrolled<kChannels - 1>([&](auto c) HIPCV_INLINE { distance += size(c + 1); });
      store(hn::Max(distance * distance * color + power, hn::Set(kF32, kLeastPower)),
            tap.weights + (x - origin));
    }
    for (std::ptrdiff_t x = begin - origin; x < end - origin; x += kLanes<float>) {
      store(fast_exp2<T>(load(kF32, tap.weights + x)), tap.weights + x);
    }
  }

  static HWY_INLINE void average(FloatRows own, std::span<const Tap> taps, int begin, int end, int origin,
                                 FloatRows out) {
    constexpr int kWays = kChannels == 1 ? 4 : kChannels == 2 ? 2 : 1;  // Vectors at a time
    for (std::ptrdiff_t x = begin; x < end; x += kWays * kLanes<float>) {
      // Element i of `centre` and `sums` is channel i % kChannels of vector i / kChannels.
      const auto place = [&](int i) HIPCV_INLINE {
        return i % kChannels * own.stride + x + i / kChannels * kLanes<float>;
      };
      auto centre =
          array_of<kWays * kChannels>([&](auto i) HIPCV_INLINE { return load(kF32, own.first + place(i)); });
      auto sums = array_of<kWays * kChannels>([](auto /*i*/) HIPCV_INLINE { return hn::Zero(kF32); });
      auto totals = array_of<kWays>([](auto /*v*/) HIPCV_INLINE { return hn::Set(kF32, 1); });
      for (const Tap& tap : taps) {
        auto weights = array_of<kWays>(
            [&](auto v) HIPCV_INLINE { return load(kF32, tap.weights + (x - origin) + v * kLanes<float>); });
        unrolled<kWays>([&](auto v) HIPCV_INLINE { totals[v] += weights[v]; });
        unrolled<kWays * kChannels>([&](auto i) HIPCV_INLINE {
          sums[i] += weights[i / kChannels] * (load(kF32, tap.samples + place(i)) - centre[i]);
        });
      }
      auto shares = array_of<kWays>([&](auto v) HIPCV_INLINE { return hn::Set(kF32, 1) / totals[v]; });
      unrolled<kWays * kChannels>([&](auto i) HIPCV_INLINE {
        store(centre[i] + sums[i] * shares[i / kChannels], out.first + place(i));
      });
    }
  }

  Disc disc_;
  float color_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  return for_pixel_kind(plane.shape, [&](auto kind) HWY_ATTR -> OwnedStage {
    return std::make_unique<HostBilateral<decltype(kind)>>(recipe, Disc(recipe), plane);
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(bilateral, host_stage)
