#include "kernels/areas/separable.hpp"
#include "kernels/morphology/recipe.hpp"

namespace hipcv::morphology {
namespace {

/// Small squares. To dilate is to erode the negative.
template <int Reach, int PixelBytes>
struct SquarePasses {
  static constexpr int kReach = Reach;
  static constexpr int kPixelBytes = PixelBytes;
  static constexpr int kGrowth = 2;

  std::uint32_t negation;

  template <class At>
  static HIPCV_DEVICE gpu::Chunk<32> least_of(const At& at) {
    gpu::Chunk<32> least = at(-Reach);
    HIPCV_UNROLL
    for (int i = 1 - Reach; i <= Reach; ++i) least = gpu::extremes<false>(least, at(i));
    return least;
  }

  HIPCV_DEVICE gpu::Chunk<16> negated(gpu::Chunk<16> samples) const {
    HIPCV_UNROLL
    for (std::uint32_t& word : samples.words) word ^= negation;
    return samples;
  }

  template <class Row>
  HIPCV_DEVICE gpu::Chunk<32> down(const Row& row) const {
    return least_of([&](int dy) { return gpu::widen<std::uint8_t>(negated(row(dy))); });
  }

  template <int Bytes, class At>
  HIPCV_DEVICE gpu::Chunk<Bytes> across(const At& at) const {
    return negated(gpu::narrow<std::uint8_t>(least_of(at)));
  }
};

constexpr Size kBlock{128, 2};
constexpr int kBytes =
    8;  ///< A thread has this many bytes of each of kRows rows, from the first step to the last
constexpr int kRows = 4;

struct MorphologyJob {
  BorderedPlane in;
  View out;
  std::uint32_t kept_bits;
  int margin;  ///< Threads at each end of a row that only feed their neighbours
  Recipe recipe;
};

template <class T, bool Dilates>
struct Extremes {
  static constexpr int kLaneBytes = 2 * kBytes / sizeof(T);
  using Lanes = gpu::Chunk<kLaneBytes>;

  std::array<Lanes, kRows> rows;

  static HIPCV_DEVICE Lanes none() {
    Lanes lanes;
    HIPCV_UNROLL
    for (std::uint32_t& word : lanes.words) word = Dilates ? 0 : ~0U;
    return lanes;
  }

  static HIPCV_DEVICE void take(Lanes& so_far, const Lanes& more) {
    so_far = gpu::extremes<Dilates>(so_far, more);
  }

  /// Each of the rows takes in those from `first` to `last` below it. They share the middle ones.
  HIPCV_DEVICE void take_rows(const gpu::Column<kBytes>& column, int first, int last) {
    Lanes shared = none();
    HIPCV_KEEP_LOOP
    for (int top = first; top < last + kRows; top += kRows) {
      const std::array batch = column.template rows<kRows>(top);
      if (top >= first + kRows - 1 && top + kRows - 1 <= last) {
        HIPCV_UNROLL
        for (const gpu::Chunk<kBytes>& samples : batch) take(shared, gpu::widen<T>(samples));
        continue;
      }
      HIPCV_UNROLL
      for (int i = 0; i < kRows * kRows; ++i) {
        const int below = top + i / kRows - i % kRows;
        if (below >= first && below <= last) take(rows[i % kRows], gpu::widen<T>(batch[i / kRows]));
      }
    }
    HIPCV_UNROLL
    for (Lanes& row : rows) take(row, shared);
  }
};

template <class T, bool Dilates>
__global__ void __launch_bounds__(kBlock.width* kBlock.height) take_extremes(const MorphologyJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using Own = Extremes<T, Dilates>;
  constexpr int kStride = kBlock.width * Own::kLaneBytes;
  const Recipe& recipe = job.recipe;
  const int thread = gpu::thread_x();
  const int start = (gpu::block_x() * (kBlock.width - 2 * job.margin) + thread - job.margin) * kBytes;
  const int top = (gpu::block_y() * kBlock.height + gpu::thread_y()) * kRows;
  const bool is_needed = start < job.out.row_bytes() + job.margin * kBytes && top < job.out.height;
  const gpu::Column<kBytes> column(job.in, is_needed ? start : 0);
  // A row before the first, and one after the last, are there for the threads at the ends to read into.
  std::uint8_t* mine = reinterpret_cast<std::uint8_t*>(shared) + (1 + gpu::thread_y() * kRows) * kStride +
                       thread * Own::kLaneBytes;

  Own own{{Own::none(), Own::none(), Own::none(), Own::none()}};
  int taken = recipe.first_reach;
  if (is_needed) own.take_rows(column, top - taken, top + taken);
  for (int s = 0; s < recipe.step_count; ++s) {
    const Step step = recipe.steps[s];
    if (s > 0) __syncthreads();
    HIPCV_UNROLL
    for (int row = 0; row < kRows; ++row) own.rows[row].store_aligned(mine + row * kStride);
    __syncthreads();
    if (!is_needed) continue;
    for (int i = -step.pairs; i <= step.pairs; i += i == -1 ? 2 : 1) {
      const int gap = i * step.spacing * job.out.channels * 2;
      HIPCV_UNROLL
      for (int row = 0; row < kRows; ++row) {
        Own::take(own.rows[row], gpu::read_shifted_units<Own::kLaneBytes>(mine + row * kStride, gap));
      }
    }
    HIPCV_KEEP_LOOP
    for (int side = 0; side < 2 && step.reach > taken; ++side) {
      const int first = side == 0 ? top - step.reach : top + taken + 1;
      own.take_rows(column, first, first + step.reach - taken - 1);
    }
    taken = step.reach;
  }

  if (thread < job.margin || thread >= kBlock.width - job.margin || start >= job.out.row_bytes()) return;
  std::array<gpu::Chunk<kBytes>, kRows> results{};
  if (job.kept_bits != 0) results = column.template rows<kRows>(top);
  HIPCV_UNROLL
  for (int row = 0; row < kRows; ++row)
    results[row] = gpu::keeping(job.kept_bits, results[row], gpu::narrow<T>(own.rows[row]));
  if (is_needed) gpu::store_rows(results, job.out, start, top);
}

template <class T>
auto kernel_that(bool dilates) {
  return dilates ? &take_extremes<T, true> : &take_extremes<T, false>;
}

}  // namespace

areas::PlannedPlane device_filter(const Recipe& recipe, const areas::PlaneSpec& plane, gpu::Stream& stream) {
  constexpr int kMostUnrolled = 2;
  if (!plane.is_deep() && recipe.first_reach == recipe.reach && recipe.reach >= 1 &&
      recipe.reach <= kMostUnrolled) {
    return areas::with_constants<kMostUnrolled>(
        recipe.reach, plane.shape.channels, [&](auto reach, auto bytes) {
          using Passes = SquarePasses<decltype(reach)::value, decltype(bytes)::value>;
          return areas::separable_filter(Passes{recipe.dilates ? ~0U : 0}, recipe.reach, plane, stream);
        });
  }
  const auto kernel = plane.is_deep() ? kernel_that<std::uint16_t>(recipe.dilates)
                                      : kernel_that<std::uint8_t>(recipe.dilates);
  const int margin = round_up(divide_up(recipe.reach * plane.shape.pixel_bytes(), kBytes), 2);
  return areas::plane_filter([=, &stream](const View& in, const View& out) {
    const gpu::Launch shape{{out.row_bytes(), out.height},
                            {(kBlock.width - 2 * margin) * kBytes, kBlock.height * kRows},
                            kBlock,
                            1,
                            (kBlock.height * kRows + 2) * kBlock.width * 2 * kBytes};
    return gpu::launch(stream, kernel, shape,
                       MorphologyJob{plane.bordered(in), out, plane.kept_bits(), margin, recipe});
  });
}

}  // namespace hipcv::morphology
