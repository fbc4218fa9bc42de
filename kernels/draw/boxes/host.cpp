#include <algorithm>
#include <memory>

#include "common/exec/driver.hpp"
#include "kernels/draw/boxes/shape.hpp"
#include "kernels/draw/masks_simd.hpp"

HIPCV_SIMD_BEGIN(boxes)

using draw::HWY_NAMESPACE::MaskRow;
using draw::HWY_NAMESPACE::pixels_of_lanes;
using draw::HWY_NAMESPACE::share_over;

/// The SIMD version of Capsule::opacity_at().
HWY_INLINE F32 capsule_opacity(const Capsule& capsule, F32 columns, Pair rows, const Canvas& canvas) {
  const Subsampling subsampling = canvas.subsampling;
  const auto set = [](float value) HIPCV_INLINE { return hn::Set(kF32, value); };
  const auto down_column = [&](F32 column) HIPCV_INLINE {
    const F32 right = column - set(capsule.x);
    const auto coverage = [&](int row) HIPCV_INLINE {
      const float down = static_cast<float>(row) - capsule.y;
      const F32 along = hn::Abs(right * set(capsule.along_x) + set(down * capsule.along_y));
      const F32 past = hn::Max(along - set(capsule.half_length), set(0));
      const F32 aside = right * set(capsule.along_y) - set(down * capsule.along_x);
      // Beside the segment, the root of the square is exactly the magnitude.
      const F32 distance =
          hn::AllTrue(kF32, past == set(0)) ? hn::Abs(aside) : hn::Sqrt(past * past + aside * aside);
      return hn::Min(hn::Max(set(capsule.reach) - distance, set(0)), set(1));
    };
    return subsampling.shift_y == 0 ? coverage(rows.first) : coverage(rows.first) + coverage(rows.second);
  };
  const F32 first = subsampling.shift_x == 0 ? columns : columns + columns;
  F32 sum = down_column(first);
  if (subsampling.shift_x != 0) {
    sum = sum + down_column(hn::Min(first + set(1), set(static_cast<float>(canvas.frame.width - 1))));
  }
  return sum * set(capsule.opacity_per_pixel(subsampling));
}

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

  /// Blends the colour through a mask. `line` is the scratch of a MaskRow.
  void tint(const Rect& area, const draw::MaskSet& masks, int index, float opacity, float* line) const {
    const F32 scale = hn::Set(kF32, opacity * draw::kPerLevel);
    for (int y = area.y; y < area.bottom(); ++y) {
      const MaskRow values(masks, index, canvas_, plane_.channels, y, area.x, area.right(), line);
      values.for_each_run(
          [&](int first, int count)
              HIPCV_INLINE { paint({area.x + first, y, count, 1}, 255 * (opacity * draw::kPerLevel)); },
          [&](int first, int count) HIPCV_INLINE {
            blend_run(plane_.pixel(area.x + first, y), count * plane_.channels,
                      [&](int x, auto /*extent*/)
                          HIPCV_INLINE { return values(first * plane_.channels + x) * scale; });
          });
    }
  }

  /// Blends the colour over the samples of `area` that are near the capsule.
  void stroke(const Rect& area, const Capsule capsule) const {
    const int shift = canvas_.subsampling.shift_x;
    const int channels = plane_.channels;
    const float per_channel = 1.0F / static_cast<float>(channels);
    for (int y = area.y; y < area.bottom(); ++y) {
      const Pair rows = canvas_.rows(y);
      const Rect near =
          capsule.narrowed({area.x << shift, rows.first, area.width << shift, rows.second - rows.first + 1});
      if (near.empty()) continue;
      const int begin = near.x >> shift;
      // Whole vectors are faster than parts, and the samples past the stroke keep their values.
      const int samples =
          std::min(round_up((subsampled(near.right(), shift) - begin) * channels, kLanes<float>),
                   (plane_.width - begin) * channels);
      std::uint8_t* row = plane_.pixel(begin, y);
      constexpr int kAhead = 8;
      const float drift = capsule.slope * static_cast<float>(kAhead << canvas_.subsampling.shift_y);
      prefetch<1>(row,
                  kAhead * plane_.row_stride + (static_cast<int>(drift) >> shift) * plane_.pixel_bytes());
      blend_run(row, samples, [&](int x, auto /*extent*/) HIPCV_INLINE {
        const F32 columns = hn::Set(kF32, static_cast<float>(begin)) + pixels_of_lanes(x, per_channel);
        return capsule_opacity(capsule, columns, rows, canvas_);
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

/// Draws a shape on one plane. A rectangle or mask is split into rectangles of samples with equal coverage.
template <class Sample>
void draw_shape(const Shape& shape, const Drawing& drawing, int index, const Canvas& canvas,
                const Band& band) {
  const View& plane = band.out[index];
  const Rows rows = band.rows.in_plane(canvas.subsampling.shift_y);
  const Rect area =
      intersect(canvas.samples_under(shape.outer), {0, rows.begin, plane.width, rows.end - rows.begin});
  if (area.empty()) return;
  const Brush<Sample> brush(plane, canvas, shape.samples[index]);
  if (shape.kind == Shape::Kind::capsule) return brush.stroke(area, drawing.capsules[shape.index]);
  if (shape.kind == Shape::Kind::text) {
    return brush.print(area, drawing.ink.data() + shape.ink_at(area.x, area.y, index, canvas, plane.channels),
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
      if (covered(x) == 0) return;
      const Rect part{x, y, width, height};
      if (shape.kind == Shape::Kind::rectangle) return brush.paint(part, opacity(shape, covered(x)));
      brush.tint(part, drawing.masks, shape.index, opacity(shape, covered(x)),
                 reinterpret_cast<float*>(band.scratch));
    });
  });
}

std::shared_ptr<const Painter> host_kernel(const Layout& layout, const Executor& executor) {
  const auto paint =
      layout.sample_type() == SampleType::u8 ? draw_shape<std::uint8_t> : draw_shape<std::uint16_t>;
  return kernel_from<const Drawing&>(
      [=, driver = Driver(executor)](const Frame& in, const Frame& out, const Drawing& drawing) {
        Stage::Traits traits{0, drawing.masks.scratch_bytes(), 2, true};
        for (const Shape& shape : drawing.shapes) {
          if (shape.kind != Shape::Kind::mask) break;  // Masks come first, and only they are worth threads
          traits.cost += 6.0 * shape.outer.width * shape.outer.height / layout.width / layout.height;
        }
        const RowwiseStage stage(traits, [&](const Band& band) {
          for (int p = 0; p < layout.info().planes(); ++p) {
            const Canvas canvas = Canvas::of(layout, p);
            for (const Shape& shape : drawing.shapes) paint(shape, drawing, p, canvas, band);
          }
        });
        driver.run(stage, in, out);
        return Status();
      });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(boxes, host_kernel)
