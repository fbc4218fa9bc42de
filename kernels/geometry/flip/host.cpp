#include <algorithm>
#include <memory>

#include "common/simd/rows.hpp"
#include "common/simd/transpose.hpp"
#include "kernels/geometry/flip/recipe.hpp"

HIPCV_SIMD_BEGIN(flip)

template <int Size>
void mirror(const PlaneJob& job, Rows rows, std::uint8_t* /*scratch*/) {
  for (int y = rows.begin; y < rows.end; ++y) {
    mirror_pixels<Size>(job.from.row(y), job.to.row(y), job.to.width, job.from.row_stride);
  }
}

void copy(const PlaneJob& job, Rows rows, std::uint8_t* /*scratch*/) {
  for (int y = rows.begin; y < rows.end; ++y) std::memcpy(job.to.row(y), job.from.row(y), job.to.row_bytes());
}

template <int Size>
void transpose(const PlaneJob& job, Rows rows, std::uint8_t* /*scratch*/) {
  transpose_rows<Size>(job.from, job.to, rows.begin, rows.end);
}

/// The number of output rows whose chroma is gathered in scratch at a time.
constexpr int kStripRows = 2 * kVectorBytes;

void transpose_422_chroma(const PlaneJob& job, Rows rows, std::uint8_t* scratch) {
  for (int top = rows.begin - rows.begin % 2; top < rows.end; top += kStripRows) {
    const int count = std::min(kStripRows, rows.end - top);
    const View strip{scratch, job.to.width, kStripRows, 1, SampleType::u8, kStripRows};
    for (int x = 0; x < job.to.width; ++x) {
      const auto read = [&](int y) HIPCV_INLINE {
        const std::uint8_t* from = job.from.pixel(top / 2, std::min(y, job.from.height - 1));
        return count == kStripRows ? load(kU8, from) : load(kU8, from, Part{subsampled(count, 1)});
      };
      const U8 mean = hn::AverageRound(read(2 * x), read(2 * x + 1));
      store_pixels(std::array{mean, mean}, strip.row(x));
    }
    View to = job.to;
    to.data = to.row(top);
    transpose_rows<1>(strip, to, std::max(rows.begin - top, 0), count);
  }
}

class Flipper final : public Stage {
 public:
  explicit Flipper(const Recipe& recipe)
      : Stage({.row_multiple = recipe.params.transposes ? 2 * kLineBytes : 2, .layout = recipe.out}),
        recipe_(recipe) {
    for (int p = 0; p < recipe.out.info().planes(); ++p) {
      const View plane = recipe.out.plane(p);
      moves_[p] = choose(recipe.move(p), plane.pixel_bytes());
      if (moves_[p] == transpose_422_chroma) set_scratch_bytes(std::size_t{kStripRows} * plane.width);
    }
  }

  Rows input_rows(Rows rows, int input_height) const override {
    if (recipe_.params.transposes) return {0, input_height};
    return recipe_.params.reverses_rows ? Rows{input_height - rows.end, input_height - rows.begin} : rows;
  }

  std::optional<Narrowed> narrowed(const SampleMap& wanted) const override {
    const Params& params = recipe_.params;
    if (params.transposes) return std::nullopt;
    SampleMap input = wanted;
    for (int p = 0; SampleMap::Plane & plane : input.planes) {
      const View shape = recipe_.out.plane(p++);
      for (int& x : plane.columns) x = params.reverses_columns ? shape.width - 1 - x : x;
      for (int& y : plane.rows) y = params.reverses_rows ? shape.height - 1 - y : y;
    }
    return Narrowed{nullptr, std::move(input)};
  }

 private:
  using Function = void (*)(const PlaneJob&, Rows, std::uint8_t*);

  static Function choose(Move move, int pixel_bytes) {
    switch (move) {
      case Move::copy: return copy;
      case Move::mirror: return std::array{mirror<1>, mirror<2>, mirror<3>, mirror<4>}[pixel_bytes - 1];
      case Move::transpose:
        return std::array{transpose<1>, transpose<2>, transpose<3>, transpose<4>}[pixel_bytes - 1];
      default: return transpose_422_chroma;
    }
  }

  void fill(const Band& band) const noexcept override {
    const FormatInfo& format = recipe_.out.info();
    for (int p = 0; p < format.planes(); ++p) {
      const PlaneJob job = recipe_.job(p, band.in, band.out);
      Rows rows = band.rows.in_plane(format.plane_subsampling(p).shift_y);
      if (recipe_.writes_upside_down()) rows = {job.to.height - rows.end, job.to.height - rows.begin};
      moves_[p](job, rows, band.scratch);
    }
  }

  Recipe recipe_;
  std::array<Function, kMaxPlanes> moves_{};
};

OwnedStage host_stage(const Recipe& recipe) { return std::make_unique<Flipper>(recipe); }

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(flip, host_stage)
