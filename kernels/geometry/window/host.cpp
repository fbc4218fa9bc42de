#include <memory>

#include "common/simd/rows.hpp"
#include "kernels/geometry/window/runs.hpp"

HIPCV_SIMD_BEGIN(window)

/// The four lines to average: two input rows, each read with `pixel` 0 and 1 of Axis::source().
using Lines = std::array<const std::uint8_t*, 4>;

template <class Sample>
void average(const Lines& shared_lines, int low_padding, const View& from, std::uint8_t* to, int samples) {
  const hn::ScalableTag<Sample> d;
  const Lines lines = shared_lines;
  const std::ptrdiff_t next_row = from.row_stride;
  for_each_vector<kLanes<Sample>>(samples, [&](int x, auto extent) HIPCV_INLINE {
    const std::size_t at = x * sizeof(Sample);
    prefetch(lines[3] + at, next_row);
    prefetch(to + at);
    auto v = array_of<4>([&](auto i) HIPCV_INLINE {
      const auto read = load(d, lines[i] + at, extent);
      if constexpr (sizeof(Sample) == 2) return hn::ShiftRightSame(read, low_padding);
      return read;
    });
    // AverageRound() rounds up, so a mean of two means can be 1 too high. The last term corrects that.
    const auto upper = hn::AverageRound(v[0], v[1]);
    const auto lower = hn::AverageRound(v[2], v[3]);
    auto mean =
        hn::AverageRound(upper, lower) - (((v[0] ^ v[1]) | (v[2] ^ v[3])) & (upper ^ lower) & hn::Set(d, 1));
    if constexpr (sizeof(Sample) == 2) mean = hn::ShiftLeftSame(mean, low_padding);
    store(mean, to + at, extent);
  });
}

struct PlaneWork {
  Plane plane;
  std::array<Runs, 2> runs;
  void (*make_rows)(const PlaneWork&, const View& from, const View& to, Rows,
                    std::uint8_t* scratch) = nullptr;
};

template <int Size>
void write_line(const Runs& runs, const View& from, int y, std::uint32_t color, std::uint8_t* to) {
  for (const auto [count, source, step] : runs) {
    if (y == kUseBorderColor || source == kUseBorderColor) {
      fill_pixels<Size>(color, to, count);
    } else if (step == 0) {
      std::uint32_t pixel = 0;
      std::memcpy(&pixel, from.pixel(source, y), Size);
      fill_pixels<Size>(pixel, to, count);
    } else if (step > 0) {
      copy_bytes(from.pixel(source, y), to, count * Size, from.row_stride);
    } else {
      mirror_pixels<Size>(from.pixel(source - count + 1, y), to, count, from.row_stride);
    }
    to += count * Size;
  }
}

template <class Pixel>
void make_rows(const PlaneWork& work, const View& from, const View& to, Rows rows, std::uint8_t* scratch) {
  const bool mixes_columns = work.runs[0] != work.runs[1];
  const Axis axis = work.plane.rows;
  for (int y = rows.begin; y < rows.end; ++y) {
    const bool is_inner = axis.field_shift == 0 && y >= axis.inner_begin() && y < axis.inner_end();
    const auto source = [&](int pixel) {
      return is_inner ? y + axis.inner_offset(pixel) : axis.source(y, pixel);
    };
    const std::array sources{source(0), source(1)};
    const bool mixes_rows = sources[0] != sources[1];
    if (!mixes_rows && !mixes_columns) {
      write_line<Pixel::kBytes>(work.runs[0], from, sources[0], work.plane.color, to.row(y));
      continue;
    }
    Lines lines{};
    for (int i = 0; i < 4; ++i) {
      const Runs& runs = work.runs[i % 2];
      const int row = sources[i / 2];
      if (i % 2 == 1 && !mixes_columns) {
        lines[i] = lines[i - 1];
      } else if (i >= 2 && !mixes_rows) {
        lines[i] = lines[i - 2];
      } else if (runs.size() == 1 && runs[0].step == 1 && row != kUseBorderColor) {
        lines[i] = from.pixel(runs[0].source, row);
      } else {
        lines[i] = scratch + i * to.row_bytes();
        write_line<Pixel::kBytes>(runs, from, row, work.plane.color, scratch + i * to.row_bytes());
      }
    }
    average<typename Pixel::Sample>(lines, work.plane.low_padding, from, to.row(y),
                                    to.width * Pixel::kChannels);
  }
}

class HostWindow final : public Stage {
 public:
  explicit HostWindow(const Recipe& recipe)
      : Stage({.row_multiple = 2, .layout = recipe.out}), planes_(recipe.out.info().planes()) {
    for (int p = 0; p < std::ssize(planes_); ++p) {
      const Plane& plane = recipe.planes[p];
      planes_[p] = {
          plane,
          {runs_of(plane.columns, 0), runs_of(plane.columns, 1)},
          for_pixel_kind(recipe.out.plane(p), [](auto kind) { return &make_rows<decltype(kind)>; })};
    }
    const std::size_t line = recipe.out.info().is_subsampled() ? recipe.out.plane(1).row_bytes() : 0;
    set_scratch_bytes(Lines().size() * line);
  }

  Rows input_rows(Rows rows, int input_height) const override {
    // A border that repeats the picture reads rows twice, which a chain would have to compute twice.
    const Axis& down = planes_[0].plane.rows;
    const bool has_border = down.origin < 0 || down.origin + down.out_pixels > down.in_pixels;
    if (has_border && down.border != Border::constant && down.border != Border::replicate) {
      return {0, input_height};
    }
    Rows read;
    for (const PlaneWork& work : planes_) {
      const Axis& axis = work.plane.rows;
      const Rows own = rows.in_plane(axis.shift);
      for (int i = 2 * own.begin; i < 2 * own.end; ++i) {
        const int source = axis.source(i / 2, i % 2);
        if (source != kUseBorderColor) read = read.including(source << axis.shift);
      }
    }
    return read;
  }

  std::optional<Narrowed> narrowed(const SampleMap& wanted) const override {
    SampleMap input = wanted;
    for (int p = 0; const PlaneWork& work : planes_) {
      const auto& [columns, rows, color, low_padding] = work.plane;
      if (!columns.is_plain_cut() || !rows.is_plain_cut()) return std::nullopt;
      for (int& x : input.planes[p].columns) x += columns.inner_offset(0);
      for (int& y : input.planes[p++].rows) y += rows.inner_offset(0);
    }
    return Narrowed{nullptr, std::move(input)};
  }

 private:
  void fill(const Band& band) const noexcept override {
    for (int p = 0; const PlaneWork& work : planes_) {
      work.make_rows(work, band.in[p], band.out[p], band.rows.in_plane(work.plane.rows.shift), band.scratch);
      ++p;
    }
  }

  std::vector<PlaneWork> planes_;
};

OwnedStage host_stage(const Recipe& recipe) { return std::make_unique<HostWindow>(recipe); }

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(window, host_stage)
