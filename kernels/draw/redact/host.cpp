#include <algorithm>
#include <span>

#include "common/exec/driver.hpp"
#include "common/simd/samples.hpp"
#include "kernels/draw/masks_simd.hpp"
#include "kernels/draw/redact/patch.hpp"

HIPCV_SIMD_BEGIN(redact)

/// A thread's scratch: rows with room for four bytes a sample, and a vector more; and then that of a MaskRow.
struct Scratch {
  static constexpr int kRows = 5;

  std::uint8_t* start;
  std::ptrdiff_t stride;

  static std::ptrdiff_t stride_for(const Layout& layout) {
    return round_up(layout.width * kMaxComponents + 64, 64) * std::ptrdiff_t{4};
  }

  std::uint32_t* sums() const { return reinterpret_cast<std::uint32_t*>(start); }
  float* curve(int cell_row) const { return reinterpret_cast<float*>(start + cell_row % 3 * stride); }
  std::uint8_t* flat() const { return start + 3 * stride; }
  std::uint8_t* shaded() const { return start + 4 * stride; }
  float* mask_line() const { return reinterpret_cast<float*>(start + kRows * stride); }
};

/// Computes the means of one row of cells, by summing each column and then the columns of each cell.
template <class T>
void measure(const Patch& patch, int cell_row, const View& plane, int low_padding, Mean* means,
             Scratch scratch) {
  const hn::Rebind<T, decltype(kI32)> stored;
  const Extent rows = patch.down.measured(cell_row);
  const Rect area = patch.area();
  const int samples = area.width * plane.channels;
  std::uint32_t* sums = scratch.sums();
  std::fill_n(sums, samples, 0);
  for (int y = rows.begin; y < rows.end; ++y) {
    const std::uint8_t* row = plane.pixel(area.x, y);
    for (int at = 0; at < samples * int{sizeof(T)}; at += kLineBytes) {
      prefetch(row + at, 8 * plane.row_stride);
    }
    for_each_vector<kLanes<std::int32_t>>(samples, [&](int x, auto extent) HIPCV_INLINE {
      const I32 values = hn::PromoteTo(kI32, load(stored, row + x * sizeof(T), extent));
      store(load(kI32, sums + x) + (sizeof(T) == 1 ? values : hn::ShiftRightSame(values, low_padding)),
            sums + x);
    });
  }
  for (int i = 0; i < patch.across.count; ++i) {
    const Extent columns = patch.across.measured(i);
    for (int c = 0; c < plane.channels; ++c) {
      std::uint64_t sum = 0;
      for (int x = columns.begin; x < columns.end; ++x) sum += sums[(x - area.x) * plane.channels + c];
      means[patch.first_mean + cell_row * patch.across.count + i][c] = mean_of(sum, columns, rows);
    }
  }
}

/// Generates a patch's rows from the top down. Each row of cells is expanded once, for all its pixel rows.
template <class T>
class PatchPainter {
 public:
  PatchPainter(const Work& work, const Patch& patch, int plane, const Layout& layout, const Mean* means,
               Scratch scratch)
      : work_(work),
        patch_(patch),
        fill_(work.fill[plane]),
        channels_(layout.plane(plane).channels),
        low_padding_(layout.info().low_padding),
        means_(means),
        scratch_(scratch) {}

  /// Writes samples `extent` of row `y`. `row` points to sample 0 of the destination row.
  void shade(int y, Extent extent, std::uint8_t* row) {
    const int cell_row = work_.method == Method::fill ? 0 : patch_.down.index_of(y);
    const int first = (extent.begin - patch_.across.samples.begin) * channels_;
    const int samples = (extent.end - extent.begin) * channels_;
    std::uint8_t* to = row + extent.begin * channels_ * sizeof(T);
    if (work_.method == Method::blur) return blend(y, cell_row, first, samples, to);
    if (std::exchange(last_made_, cell_row) != cell_row) make_flat(cell_row);
    const std::uint8_t* from = scratch_.flat() + first * sizeof(T);
    for_each_vector<kVectorBytes>(samples * sizeof(T), [&](int x, auto part) HIPCV_INLINE {
      store(load(kU8, from + x), to + x, part);
    });
  }

 private:
  const Mean& mean(int column, int row) const {
    return means_[patch_.first_mean + row * patch_.across.count + patch_.across.neighbor(column)];
  }

  void make_flat(int cell_row) const {
    auto* to = reinterpret_cast<T*>(scratch_.flat());
    for (int i = 0; i < patch_.across.count; ++i) {
      const Extent columns = patch_.across.samples_of(i);
      for (int c = 0; c < channels_; ++c) {
        const int value = work_.method == Method::fill ? fill_[c] : round_to_even(mean(i, cell_row)[c]);
        for (int x = columns.begin; x < columns.end; ++x) {
          to[(x - patch_.across.samples.begin) * channels_ + c] = static_cast<T>(value << low_padding_);
        }
      }
    }
  }

  void make_curve(int cell_row) const {
    const Cells across = patch_.across;
    float* to = scratch_.curve(cell_row);
    for (int i = 0; i < across.count; ++i) {
      const std::array near{mean(i - 1, cell_row), mean(i, cell_row), mean(i + 1, cell_row)};
      const Extent columns = across.samples_of(i);
      for (int x = columns.begin; x < columns.end; ++x) {
        const SplineWeights weights = across.weights_of(x, i);
        for (int c = 0; c < channels_; ++c) *to++ = weights(near[0][c], near[1][c], near[2][c]);
      }
    }
  }

  void blend(int y, int cell_row, int first, int samples, std::uint8_t* to) {
    const Cells& down = patch_.down;
    last_made_ = std::max(last_made_, down.neighbor(cell_row - 1) - 1);
    while (last_made_ < down.neighbor(cell_row + 1)) make_curve(++last_made_);
    const float* above = scratch_.curve(down.neighbor(cell_row - 1)) + first;
    const float* own = scratch_.curve(cell_row) + first;
    const float* below = scratch_.curve(down.neighbor(cell_row + 1)) + first;
    const SplineWeights weights = down.weights_of(y, cell_row);
    const int padding = low_padding_;
    for_each_vector<kVectorBytes>(samples * sizeof(T), [&](int at, auto part) HIPCV_INLINE {
      auto values = array_of<kWidening<T>>([&](auto i) HIPCV_INLINE {
        const int x = at / int{sizeof(T)} + int{i} * kLanes<float>;
        const F32 middle = load(kF32, own + x);
        return round_within(middle + hn::Set(kF32, weights.before) * (load(kF32, above + x) - middle) +
                                hn::Set(kF32, weights.after) * (load(kF32, below + x) - middle),
                            hn::Zero(kF32), hn::Set(kF32, std::numeric_limits<T>::max()));
      });
      store(to_samples<T>(values, padding), to + at, part);
    });
  }

  const Work& work_;
  const Patch& patch_;
  std::array<std::uint16_t, kMaxComponents> fill_;
  int channels_;
  int low_padding_;
  const Mean* means_;
  Scratch scratch_;
  int last_made_ = -1;  ///< The last row of cells that was expanded into the scratch
};

/// Blends a run of one row into another row, by a mask's values for that run.
template <class T>
HWY_INLINE void blend_by_mask(const draw::HWY_NAMESPACE::MaskRow& mask, const std::uint8_t* from,
                              std::uint8_t* to, int channels, int low_padding) {
  const hn::Rebind<T, decltype(kI32)> stored;
  const int size = channels * int{sizeof(T)};
  const auto copy = [&](int first, int count)
                        HIPCV_INLINE { std::memcpy(to + first * size, from + first * size, count * size); };
  mask.for_each_run(copy, [&](int first, int count) HIPCV_INLINE {
    for_each_vector<kLanes<float>>(
        first * channels, (first + count) * channels, [&](int x, auto extent) HIPCV_INLINE {
          const auto read = [&](const std::uint8_t* row) HIPCV_INLINE {
            const I32 values = hn::PromoteTo(kI32, load(stored, row + x * sizeof(T), extent));
            return to_floats(sizeof(T) == 1 ? values : hn::ShiftRightSame(values, low_padding));
          };
          const F32 below = read(to);
          const I32 blended =
              hn::NearestInt(below + (read(from) - below) * (mask(x) * hn::Set(kF32, draw::kPerLevel)));
          store(hn::DemoteTo(stored, sizeof(T) == 1 ? blended : hn::ShiftLeftSame(blended, low_padding)),
                to + x * sizeof(T), extent);
        });
  });
}

/// Finds the means of the rows of cells that start in a band. It has no output.
template <class T>
class CellMeasurer final : public Stage {
 public:
  CellMeasurer(const Traits& traits, const Work& work, const Layout& layout, Mean* means)
      : Stage(traits), work_(work), layout_(layout), means_(means) {}

  Rows input_rows(Rows /*rows*/, int input_height) const override { return {0, input_height}; }

  void fill(const Band& band) const noexcept override {
    for (int p = 0; p < layout_.info().planes(); ++p) {
      const Rows rows = band.rows.in_plane(layout_.info().plane_subsampling(p).shift_y);
      for (const Patch& patch : work_.patches[p]) {
        for (int i = 0; !patch.outline.is_hole && i < patch.down.count; ++i) {
          const int top = patch.down.samples_of(i).begin;
          if (top < rows.begin || top >= rows.end) continue;
          measure<T>(patch, i, band.in[p], layout_.info().low_padding, means_,
                     {band.scratch, Scratch::stride_for(layout_)});
        }
      }
    }
  }

 private:
  const Work& work_;
  const Layout& layout_;
  Mean* means_;
};

template <class T>
class HostRedactor final : public Redactor {
 public:
  HostRedactor(const Layout& layout, const Executor& executor) : layout_(layout), driver_(executor) {}

  Status run(const Frame& in, const Frame& out, const Work& work) const override {
    means_.resize(work.means);
    Stage::Traits traits{
        0,
        static_cast<std::size_t>(Scratch::kRows * Scratch::stride_for(layout_)) + work.masks.scratch_bytes(),
        2};
    for (const Patch& patch : work.patches[0]) {
      traits.cost += 1.5 * patch.area().width * patch.area().height / layout_.width / layout_.height;
    }
    if (work.means != 0) {
      driver_.run(CellMeasurer<T>(traits, work, layout_, means_.data()), in, {}, {0, layout_.height});
    }
    traits.in_place = true;
    const RowwiseStage painter(traits, [&](const Band& band) HWY_ATTR {
      for (int p = 0; p < layout_.info().planes(); ++p) paint_plane(work, p, band);
    });
    driver_.run(painter, in, out);
    return {};
  }

 private:
  void paint_plane(const Work& work, int index, const Band& band) const {
    const View& plane = band.out[index];
    const draw::Canvas canvas = draw::Canvas::of(layout_, index);
    const Rows rows = band.rows.in_plane(canvas.subsampling.shift_y);
    const Scratch scratch{band.scratch, Scratch::stride_for(layout_)};
    const std::span patches = work.patches[index];
    const auto is_hole = [](const Patch& patch) { return patch.outline.is_hole; };
    const auto holes = patches.subspan(1, std::ranges::count_if(patches, is_hole));
    for (const Patch& patch : patches) {
      if (is_hole(patch)) continue;
      const bool has_holes = &patch == patches.data() && !holes.empty();
      PatchPainter<T> shader(work, patch, index, layout_, means_.data(), scratch);
      const Extent down = patch.down.samples;
      for (int y = std::max(down.begin, rows.begin); y < std::min(down.end, rows.end); ++y) {
        if (patch.outline.is_polygon) {
          paint_polygon_row(*work.polygon, canvas, y, shader, plane.row(y));
          continue;
        }
        const Extent extent = patch.outline.samples_of_row(y, canvas);
        if (extent.end <= extent.begin) continue;
        const bool is_direct = !has_holes && patch.outline.mask < 0;
        shader.shade(y, extent, is_direct ? plane.row(y) : scratch.shaded());
        if (has_holes) {
          for (const Patch& hole : holes) transfer(work, hole.outline, canvas, plane, y, scratch);
          std::memcpy(plane.row(y), scratch.shaded(), plane.row_bytes());
        } else if (!is_direct) {
          transfer(work, patch.outline, canvas, plane, y, scratch);
        }
      }
    }
  }

  static void paint_polygon_row(const Polygon& polygon, const draw::Canvas& canvas, int y,
                                PatchPainter<T>& shader, std::uint8_t* row) {
    const auto paint_runs = [&](int frame_row) HWY_ATTR {
      for (const Extent& run : polygon.runs_of(frame_row)) {
        shader.shade(y, samples_touching(run, canvas.subsampling.shift_x), row);
      }
    };
    const draw::Pair rows = canvas.rows(y);
    if (rows.first < canvas.frame.height) paint_runs(rows.first);
    if (rows.second != rows.first) paint_runs(rows.second);
  }

  /// Moves an outline's part of row `y` from the shaded row to the plane or, for a hole, the other way.
  static void transfer(const Work& work, const Outline& outline, const draw::Canvas& canvas,
                       const View& plane, int y, Scratch scratch) {
    const auto [begin, end] = outline.samples_of_row(y, canvas);
    if (end <= begin) return;
    std::uint8_t* from = scratch.shaded() + begin * plane.pixel_bytes();
    std::uint8_t* to = plane.pixel(begin, y);
    if (outline.is_hole) std::swap(from, to);
    if (outline.mask < 0) {
      std::memcpy(to, from, (end - begin) * plane.pixel_bytes());
    } else {
      blend_by_mask<T>({work.masks, outline.mask, canvas, plane.channels, y, begin, end, scratch.mask_line()},
                       from, to, plane.channels, canvas.low_padding);
    }
  }

  Layout layout_;
  Driver driver_;
  mutable std::vector<Mean> means_;
};

std::shared_ptr<const Redactor> host_kernel(const Layout& layout, const Executor& executor) {
  if (layout.sample_type() == SampleType::u8) {
    return std::make_shared<HostRedactor<std::uint8_t>>(layout, executor);
  }
  return std::make_shared<HostRedactor<std::uint16_t>>(layout, executor);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(redact, host_kernel)
