#include "common/padded_rows.hpp"
#include "common/simd/config.hpp"
#include "kernels/median/recipe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/median/host.cpp"
#include <hwy/foreach_target.h>

#include "kernels/median/histogram-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hipcv::median::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

template <class V>
HWY_INLINE V lesser(V a, V b) {
  return hn::Min(a, b);
}

template <class V>
HWY_INLINE V greater(V a, V b) {
  return hn::Max(a, b);
}

#undef HIPCV_NETWORK
#define HIPCV_NETWORK HWY_INLINE
#include "kernels/median/network.h"

/// Works in strips, down one column of vectors after another.
template <class T, int Width, int Height>
class NetworkMedian final : public areas::HostPlaneFilter {
 public:
  NetworkMedian(const areas::PlaneSpec& plane, const Executor& executor) : plane_(plane) {
    prepare_bands(plane.shape, Width * Height / 3,
                  PaddedRows::scratch_bytes(plane.shape, Width / 2, kRowsKept), executor);
  }

 private:
  /// Starting a column costs more with a taller window; and more rows at once are more streams to fetch.
  static constexpr int kStrip = Height == 3 ? 4 : 16;
  static constexpr int kRowsKept = kStrip + Height - 1;

  void run_rows(const View& in, const View& out, Rows rows, std::uint8_t* scratch) const noexcept override {
    PaddedRows ring(plane_.bordered(in), Width / 2, kRowsKept, scratch);
    int loaded = rows.begin - Height / 2;
    for (int top = rows.begin; top < rows.end; top += kStrip) {
      const int count = std::min(rows.end - top, kStrip);
      for (; loaded < top + count + Height / 2; ++loaded) ring.load(loaded);
      for (const PaddedRows::Part& part : ring.parts()) run_strip(part, in, out, top, count);
    }
  }

  static HWY_INLINE void run_strip(const PaddedRows::Part& part, const View& in, const View& out, int top,
                                   int count) {
    const hn::ScalableTag<T> d;
    const int step = in.pixel_bytes();
    const int end = part.end;
    const std::ptrdiff_t in_stride = in.row_stride;
    const std::ptrdiff_t out_stride = out.row_stride;
    std::array<const std::uint8_t*, kRowsKept> sources;
    for (int i = 0; i < kRowsKept; ++i) sources[i] = part[top - Height / 2 + i] - Width / 2 * step;
    const std::uint8_t* upcoming = in.row(std::min(top + count + Height / 2, in.height - 1));
    std::uint8_t* first_out = out.row(top);
    for (int x = part.begin; x < end; x += kVectorBytes) {
      const auto row_at = [&](std::size_t y) HIPCV_INLINE {
        return array_of<Width>([&](auto i) HIPCV_INLINE { return load(d, sources[y] + x + i * step); });
      };
      MedianWalk<hn::Vec<decltype(d)>, Width, Height> walk(row_at);
      for (int y = 0; y < count; y += 2) {
        auto medians = walk.step(row_at(y + Height - 1), row_at(y + Height));
        unrolled<2>([&](auto i) HIPCV_INLINE {
          if (y + int{i()} == count) return;
          std::uint8_t* to = first_out + (y + int{i()}) * out_stride + x;
          fetch_ahead(upcoming, (y + int{i()}) * in_stride + x);
          fetch_ahead(to, kStrip * out_stride);
          x + kVectorBytes <= end ? store(medians[i], to)
                                  : store(hn::BitCast(kU8, medians[i]), to, Part{end - x});
        });
      }
    }
  }

  areas::PlaneSpec plane_;
};

template <class T>
areas::PlannedPlane make_for(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  areas::PlannedPlane filter = with_network<T>(reach, [&](auto width, auto height) HWY_ATTR {
    return std::make_unique<NetworkMedian<T, decltype(width)::value, decltype(height)::value>>(plane,
                                                                                               executor);
  });
  if (*filter) return filter;
  return std::make_unique<HistogramMedian>(reach, plane, executor);
}

areas::PlannedPlane make_filter(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  return (plane.is_deep() ? make_for<std::uint16_t> : make_for<std::uint8_t>)(reach, plane, executor);
}

}  // namespace
}  // namespace hipcv::median::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hipcv::median {

areas::PlannedPlane host_filter(Size reach, const areas::PlaneSpec& plane, const Executor& executor) {
  return HIPCV_FOR_TARGET(executor.target, make_filter)(reach, plane, executor);
}

}  // namespace hipcv::median
#endif
