#include "common/simd/config.hpp"
#include "kernels/areas/sliding.hpp"
#include "kernels/bilateral/recipe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bilateral/host.cpp"
#include <hwy/foreach_target.h>

#include "common/simd/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hipcv::bilateral::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

template <class T>
HWY_INLINE F32 two_to_the(F32 power) {
  constexpr auto kSeries = power_series<T>();
  const F32 no_fraction = hn::Set(kF32, 0x1.8p23F);
  const F32 whole = power + no_fraction;
  const F32 fraction = power - (whole - no_fraction);
  F32 sum = hn::Set(kF32, kSeries[0]);
  unrolled<kSeries.size() - 1>([&](auto i)
                                   HIPCV_INLINE { sum = sum * fraction + hn::Set(kF32, kSeries[i + 1]); });
  return hn::BitCast(kF32, hn::BitCast(kI32, sum) + hn::ShiftLeft<23>(hn::BitCast(kI32, whole)));
}

/// Each row is turned once into floats, channel by channel, in a ring of its own.
template <class Kind>
class HostBilateral final : public areas::SlidingFilter {
 public:
  HostBilateral(const Recipe& recipe, const areas::PlaneSpec& plane, const Executor& executor)
      : SlidingFilter(plane, recipe.reach, 10 * (1 + recipe.reach.width * recipe.reach.height),
                      (2 * recipe.reach.height + 2) * kChannels * stride_of(plane) * sizeof(float), executor),
        recipe_(recipe) {}

 private:
  using T = typename Kind::Sample;
  static constexpr int kChannels = Kind::kChannels;
  static constexpr int kMargin = 16;

  struct Tap {
    const float* first;
    float power;
  };

  static int stride_of(const areas::PlaneSpec& plane) {
    return round_up(plane.shape.width + 2 * kMargin, 64) + 80;
  }

  /// Slot 0 is the output's.
  FloatRows slot(const areas::RowTask& task, int index) const {
    const int stride = stride_of(plane());
    return {reinterpret_cast<float*>(task.scratch) + index * kChannels * stride, stride};
  }

  FloatRows floats_of(const areas::RowTask& task, int dy) const {
    return slot(task, 1 + (task.rows_done + dy + reach().height) % (2 * reach().height + 1));
  }

  void run_row(const areas::RowTask& task) const noexcept override {
    const int width = task.bytes / Kind::kBytes;
    for (int dy = task.rows_done == 0 ? -reach().height : reach().height; dy <= reach().height; ++dy) {
      for (const PaddedRows::Part& in : task.in.parts()) {
        // A pixel that straddles two parts is within reach of the second. The ends take in the border too.
        const int first = in.begin == 0 ? -reach().width : in.begin / Kind::kBytes;
        const int end = in.end == task.bytes ? width + reach().width : in.end / Kind::kBytes;
        const FloatRows row = floats_of(task, dy);
        if (in.begin < in.end) {
          unpack_pixels<Kind>(in[task.y + dy] + first * Kind::kBytes, end - first, plane().low_padding,
                              {row.first + kMargin + first, row.stride});
        }
      }
    }
    std::array<Tap, kMaxDiameter * kMaxDiameter> taps;
    int count = 0;
    for (int row = 0; row <= 2 * reach().height; ++row) {
      const float* middle = floats_of(task, row - reach().height).first + kMargin;
      for (int dx = -recipe_.half_widths[row]; dx <= recipe_.half_widths[row]; ++dx) {
        if (dx != 0 || row != reach().height) {
          taps[count++] = {middle + dx, recipe_.down[row] + recipe_.across[reach().width + dx]};
        }
      }
    }
    weigh(task, {taps.data(), static_cast<std::size_t>(count)}, width);
    pack_pixels<Kind>(slot(task, 0), width, plane().low_padding, task.out);
  }

  HWY_INLINE void weigh(const areas::RowTask& task, std::span<const Tap> taps, int width) const {
    const FloatRows own = floats_of(task, 0);
    const FloatRows out = slot(task, 0);
    const F32 color = hn::Set(kF32, recipe_.color);
    const F32 least = hn::Set(kF32, kLeastPower);
    auto size_bits = array_of<kChannels>([&](auto c) HIPCV_INLINE {
      return hn::BitCast(kF32, hn::Set(kI32, int{c()} == plane().unused_channel ? 0 : 0x7fffffff));
    });
    for (int x = 0; x < width; x += kLanes<float>) {
      fetch_ahead(task.upcoming, x * Kind::kBytes);
      fetch_ahead(task.out, x * Kind::kBytes);
      auto centre =
          array_of<kChannels>([&](auto c) HIPCV_INLINE { return load(kF32, own[c] + kMargin + x); });
      auto sums = array_of<kChannels>([](auto /*c*/) HIPCV_INLINE { return hn::Zero(kF32); });
      F32 total = hn::Set(kF32, 1);
      for (const Tap& tap : taps) {
        auto gaps = array_of<kChannels>(
            [&](auto c) HIPCV_INLINE { return load(kF32, tap.first + c * own.stride + x) - centre[c]; });
        F32 distance = gaps[0] & size_bits[0];
        unrolled<kChannels - 1>([&](auto c) HIPCV_INLINE { distance += gaps[c + 1] & size_bits[c + 1]; });
        const F32 weight =
            two_to_the<T>(hn::Max(distance * distance * color + hn::Set(kF32, tap.power), least));
        total += weight;
        unrolled<kChannels>([&](auto c) HIPCV_INLINE { sums[c] += weight * gaps[c]; });
      }
      const F32 share = hn::Set(kF32, 1) / total;
      unrolled<kChannels>([&](auto c) HIPCV_INLINE { store(centre[c] + sums[c] * share, out[c] + x); });
    }
  }

  Recipe recipe_;
};

areas::PlannedPlane make_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor) {
  return for_pixel_kind(plane.shape, [&](auto kind) HWY_ATTR -> areas::PlannedPlane {
    return std::make_unique<HostBilateral<decltype(kind)>>(recipe, plane, executor);
  });
}

}  // namespace
}  // namespace hipcv::bilateral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hipcv::bilateral {

areas::PlannedPlane host_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor) {
  return HIPCV_FOR_TARGET(executor.target, make_filter)(recipe, plane, executor);
}

}  // namespace hipcv::bilateral
#endif
