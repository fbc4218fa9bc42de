#include <algorithm>
#include <memory>

#include "common/exec/driver.hpp"
#include "kernels/draw/boxes/shape.hpp"
#include "kernels/draw/canvas_simd.hpp"

HIPCV_SIMD_BEGIN(boxes)

using draw::HWY_NAMESPACE::share_over;

/// Paints areas of one plane in one colour.
template <class Sample>
class Brush {
 public:
  Brush(const View& plane, const Canvas& canvas, const std::array<std::uint16_t, kMaxComponents>& color)
      : plane_(plane), canvas_(canvas) {
    for (int i = 0; i < kPatternBytes / kSampleBytes; i += plane.channels) {
      for (int c = 0; c < plane.channels; ++c) {
        stored_[i + c] = static_cast<Sample>(color[c] << canvas.low_padding);
      }
    }
  }

  void paint(const Rect& area, float opacity) const {
    const int samples = area.width * plane_.channels;
    for (int y = area.y; y < area.bottom(); ++y) {
      std::uint8_t* row = plane_.pixel(area.x, y);
      prefetch<1>(row, 12 * plane_.row_stride);  // In a vertical edge, each row misses the cache
      if (opacity == 1) {
        fill(row, samples * kSampleBytes);
      } else {
        blend_run(row, samples,
                  [&](int /*x*/, auto /*extent*/) HIPCV_INLINE { return hn::Set(kF32, opacity); });
      }
    }
  }

  /// Blends the colour over `area`. `ink` has an opacity for each sample, in rows `stride` apart.
  void print(const Rect& area, const std::uint8_t* ink, int stride) const {
    const hn::Rebind<std::uint8_t, decltype(kI32)> bytes;
    for (int y = area.y; y < area.bottom(); ++y, ink += stride) {
      blend_run(plane_.pixel(area.x, y), area.width * plane_.channels, [&](int x, auto extent) HIPCV_INLINE {
        return hn::ConvertTo(kF32, hn::PromoteTo(kI32, load(bytes, ink + x, extent))) *
               hn::Set(kF32, draw::kPerLevel);
      });
    }
  }

 private:
  static constexpr int kSampleBytes = sizeof(Sample);
  /// The length of the repeated colour: a multiple of the vector size and of every pixel size.
  static constexpr int kPatternBytes = 3 * kVectorBytes;

  const std::uint8_t* pattern(int byte) const {
    return reinterpret_cast<const std::uint8_t*>(stored_.data()) + byte % kPatternBytes;
  }

  HWY_INLINE void fill(std::uint8_t* row, int bytes) const {
    for_each_vector<kVectorBytes>(
        bytes, [&](int x, auto extent) HIPCV_INLINE { store(load(kU8, pattern(x)), row + x, extent); });
  }

  /// The SIMD version of blend_pixel().
  template <class Opacity>
  HWY_INLINE void blend_run(std::uint8_t* row, int samples, const Opacity& opacity_at) const {
    const hn::Rebind<Sample, decltype(kI32)> stored;
    const auto read = [&](const std::uint8_t* from, auto extent) HIPCV_INLINE {
      return hn::ConvertTo(
          kF32, hn::ShiftRightSame(hn::PromoteTo(kI32, load(stored, from, extent)), canvas_.low_padding));
    };
    for_each_vector<kLanes<float>>(samples, [&](int x, auto extent) HIPCV_INLINE {
      const F32 own = opacity_at(x, extent);
      if (hn::AllTrue(kF32, own == hn::Zero(kF32))) return;  // Much of any text is fully transparent
      const F32 below = read(row + x * kSampleBytes, extent);
      F32 share = own;
      if (canvas_.alpha_channel != Canvas::kNoAlpha) {  // A pixel is then four lanes: one 16-byte block
        const F32 alpha = canvas_.alpha_channel == 0 ? hn::Broadcast<0>(below) : hn::Broadcast<3>(below);
        constexpr auto kChannel = [](int i) { return i % 4; };
        const auto is_alpha = table<std::int32_t, kChannel>() == hn::Set(kI32, canvas_.alpha_channel);
        share = hn::IfThenElse(hn::RebindMask(kF32, is_alpha), own, share_over(own, alpha));
      }
      const I32 blended = hn::NearestInt(below + (read(pattern(x * kSampleBytes), Whole{}) - below) * share);
      store(hn::DemoteTo(stored, hn::ShiftLeftSame(blended, canvas_.low_padding)), row + x * kSampleBytes,
            extent);
    });
  }

  View plane_;
  Canvas canvas_;
  std::array<Sample, kPatternBytes / kSampleBytes> stored_;
};

/// Calls visit(first, count) for the runs of samples [begin, end) over which `key` stays the same.
/// The key can change only within `reach` samples of one of `edges`, so only those samples are tested.
template <class Key, class Visit>
void for_each_run(int begin, int end, const std::array<int, 4>& edges, int reach, const Key& key,
                  const Visit& visit) {
  int start = begin;
  int checked = begin;
  for (const int edge : edges) {
    for (int i = std::max(checked + 1, edge - reach); i <= edge + reach && i < end; checked = i++) {
      if (key(i) == key(start)) continue;
      visit(start, i - start);
      start = i;
    }
  }
  visit(start, end - start);
}

/// Draws a shape on one plane, by splitting it into rectangles of samples with equal coverage.
template <class Sample>
void draw_shape(const Shape& shape, const std::uint8_t* ink, int index, const View& plane,
                const Canvas& canvas, Rows rows) {
  const Rect area =
      intersect(canvas.samples_under(shape.outer), {0, rows.begin, plane.width, rows.end - rows.begin});
  if (area.empty()) return;
  const Brush<Sample> brush(plane, canvas, shape.samples[index]);
  if (shape.stencil.size.width != 0) {
    return brush.print(area, ink + shape.ink_at(area.x, area.y, index, canvas, plane.channels),
                       (shape.stencil.size.width >> canvas.subsampling.shift_x) * plane.channels);
  }
  const Rect& outer = shape.outer;
  const Rect& hole = shape.hole;
  const auto [shift_x, shift_y] = canvas.subsampling;
  const std::array across{outer.x >> shift_x, hole.x >> shift_x, hole.right() >> shift_x,
                          outer.right() >> shift_x};
  const std::array down{outer.y >> shift_y, hole.y >> shift_y, hole.bottom() >> shift_y,
                        outer.bottom() >> shift_y};
  const auto row_key = [&](int y) {
    return std::pair(canvas.rows(y).count_within(outer.y, outer.bottom()),
                     canvas.rows(y).count_within(hole.y, hole.bottom()));
  };
  for_each_run(area.y, area.bottom(), down, 2 * shift_y, row_key, [&](int y, int height) {
    const auto covered = [&](int x) { return cover(shape, canvas.columns(x), canvas.rows(y)); };
    for_each_run(area.x, area.right(), across, shift_x, covered, [&](int x, int width) {
      if (covered(x) != 0) brush.paint({x, y, width, height}, opacity(shape, covered(x)));
    });
  });
}

std::shared_ptr<const Painter> host_kernel(const Layout& layout, const Executor& executor) {
  const auto paint =
      layout.sample_type() == SampleType::u8 ? draw_shape<std::uint8_t> : draw_shape<std::uint16_t>;
  return kernel_from<const Drawing&>(
      [=, driver = Driver(executor)](const Frame& in, const Frame& out, const Drawing& drawing) {
        const RowwiseStage stage({.cost = 0, .row_multiple = 2, .in_place = true}, [&](const Band& band) {
          for (int p = 0; p < layout.info().planes(); ++p) {
            const Canvas canvas = Canvas::of(layout, p);
            const Rows rows = band.rows.in_plane(canvas.subsampling.shift_y);
            for (const Shape& shape : drawing.shapes) {
              paint(shape, drawing.ink.data(), p, band.out[p], canvas, rows);
            }
          }
        });
        driver.run(stage, in, out);
        return Status();
      });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(boxes, host_kernel)
