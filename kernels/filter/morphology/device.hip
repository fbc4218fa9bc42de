#include "common/gpu/separable.hpp"
#include "kernels/filter/morphology/recipe.hpp"

namespace hipcv::morphology {
namespace {

/// Erodes with a small square. Dilation is erosion of the inverted samples.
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

constexpr int kBlock = 256;
constexpr int kRows = 8;   ///< Each thread keeps one 32-bit word of each of this many rows through all steps.
constexpr int kRoom = 32;  ///< The largest radius of a shape, in 32-bit words

using Word = gpu::Chunk<4>;
using Words = std::array<Word, kRows>;

struct MorphologyJob {
  BorderedPlane in;
  View out;
  std::uint32_t kept_bits;
  int margin;  ///< The number of threads at each end of a block that only supply their neighbours' input
  Recipe recipe;
};

/// The running min or max of each sample in a word. Bytes are compared as the high bytes of 16-bit lanes.
template <class T, bool Dilates>
struct WordExtremes {
  gpu::Chunk<8> lanes{{Dilates ? 0 : ~0U, Dilates ? 0 : ~0U}};

  HIPCV_DEVICE void take(Word word) { take(WordExtremes{{{word.words[0], word.words[0] << 8}}}); }
  HIPCV_DEVICE void take(const WordExtremes& other) { lanes = gpu::extremes<Dilates>(lanes, other.lanes); }
  HIPCV_DEVICE Word word() const {
    return {{sizeof(T) == 2 ? lanes.words[0] : gpu::pick_bytes(lanes.words[1], lanes.words[0], 0x7351)}};
  }
};

/// For each i below kRows, returns the min or max over rows [first + i, last + i]. These windows must be at
/// least kRows - 1 rows tall. They share their middle rows, and each adds a suffix of the rows above the
/// middle and a prefix of the rows below it.
template <class T, bool Dilates>
HIPCV_DEVICE Words extremes_of_tall(const gpu::Column<4>& column, int first, int last) {
  using Extremes = WordExtremes<T, Dilates>;
  const std::array above = column.rows<kRows - 1>(first);
  const std::array below = column.rows<kRows - 1>(last + 1);
  std::array<Extremes, kRows> windows;
  for (int top = first + kRows - 1; top <= last; top += kRows) {
    const Words batch = column.rows<kRows>(top);
    HIPCV_UNROLL
    for (int i = 0; i < kRows; ++i) {
      if (top + i <= last) windows.back().take(batch[i]);
    }
  }
  HIPCV_UNROLL
  for (int i = kRows - 2; i >= 0; --i) {
    windows[i] = windows[i + 1];
    windows[i].take(above[i]);
  }
  Extremes head;
  Words words;
  HIPCV_UNROLL
  for (int i = 0; i < kRows; ++i) {
    if (i > 0) head.take(below[i - 1]);
    windows[i].take(head);
    words[i] = windows[i].word();
  }
  return words;
}

/// A thread's samples, transposed so that each column of kRows samples is one vector. A horizontal shift is
/// then only an address offset.
template <class T, bool Dilates>
struct ColumnVectors {
  static constexpr int kCount = 4 / sizeof(T);
  using Upright = gpu::Chunk<2 * kRows>;

  std::array<Upright, kCount> samples;

  HIPCV_DEVICE ColumnVectors() {
    HIPCV_UNROLL
    for (int i = 0; i < kCount * Upright::kWords; ++i) {
      samples[i / Upright::kWords].words[i % Upright::kWords] = Dilates ? 0 : ~0U;
    }
  }

  HIPCV_DEVICE void take(int i, const Upright& more) {
    samples[i] = gpu::extremes<Dilates>(samples[i], more);
  }

  HIPCV_DEVICE void take_rows(const gpu::Column<4>& column, int first, int last) {
    const bool is_tall = last - first + 2 >= kRows;
    HIPCV_KEEP_LOOP
    for (int y = first; y <= (is_tall ? first : last); ++y) {
      const Words rows = is_tall ? extremes_of_tall<T, Dilates>(column, first, last) : column.rows<kRows>(y);
      HIPCV_UNROLL
      for (int i = 0; i < kCount; ++i) {
        Upright more;
        HIPCV_UNROLL
        for (int w = 0; w < Upright::kWords; ++w) {  // A byte is copied to both halves of its 16-bit lane.
          more.words[w] = gpu::pick_bytes(rows[2 * w].words[0], rows[2 * w + 1].words[0],
                                          sizeof(T) == 1 ? 0x4400 + 0x1111 * i : 0x5410 + 0x2222 * i);
        }
        take(i, more);
      }
    }
  }

  HIPCV_DEVICE Word row(int y) const {
    return gpu::chunk_of<T, 4>([&](int i) { return samples[i].template get<std::uint16_t>(y); });
  }
};

template <class T, bool Dilates>
__global__ void __launch_bounds__(kBlock) take_extremes(const MorphologyJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  using Own = ColumnVectors<T, Dilates>;
  const Recipe& recipe = job.recipe;
  const int thread = gpu::thread_x();
  const int start = (gpu::block_x() * (kBlock - 2 * job.margin) + thread - job.margin) * 4;
  const int top = gpu::block_y() * kRows;
  const bool is_needed = start < job.out.row_bytes() + job.margin * 4;
  const gpu::Column<4> column(job.in, is_needed ? start : 0);
  // Returns the shared-memory address of the column that is `sample` samples from the thread's first.
  // Adjacent threads have adjacent addresses.
  const auto address = [&](int sample) {
    const int index = sample + kRoom * Own::kCount;
    return reinterpret_cast<std::uint8_t*>(shared + (index & (Own::kCount - 1)) * (kBlock + 2 * kRoom) +
                                           index / Own::kCount + thread);
  };

  Own own;
  if (is_needed) own.take_rows(column, top - recipe.first_reach, top + recipe.first_reach);
  for (int s = 0; s < recipe.step_count; ++s) {
    const Step step = recipe.steps[s];
    const int taken = s == 0 ? recipe.first_reach : recipe.steps[s - 1].reach;
    if (s > 0) __syncthreads();
    HIPCV_UNROLL
    for (int i = 0; i < Own::kCount; ++i) own.samples[i].store_aligned(address(i));
    __syncthreads();
    for (int pair = 1; pair <= step.pairs && is_needed; ++pair) {
      const int gap = pair * step.spacing * job.out.channels;
      HIPCV_UNROLL
      for (int i = 0; i < Own::kCount; ++i) {
        own.take(i, gpu::extremes<Dilates>(Own::Upright::load_aligned(address(i - gap)),
                                           Own::Upright::load_aligned(address(i + gap))));
      }
    }
    HIPCV_KEEP_LOOP
    for (int side = 0; side < 2 && step.reach > taken && is_needed; ++side) {
      const int first = side == 0 ? top - step.reach : top + taken + 1;
      own.take_rows(column, first, first + step.reach - taken - 1);
    }
  }

  if (thread < job.margin || thread >= kBlock - job.margin || start >= job.out.row_bytes()) return;
  Words results{};
  if (job.kept_bits != 0) results = column.rows<kRows>(top);
  HIPCV_UNROLL
  for (int y = 0; y < kRows; ++y) results[y] = gpu::select_bits(job.kept_bits, results[y], own.row(y));
  gpu::store_rows(results, job.out, start, top);
}

template <class T>
auto kernel_that(bool dilates) {
  return dilates ? &take_extremes<T, true> : &take_extremes<T, false>;
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  constexpr int kMostUnrolled = 2;
  if (!plane.is_deep() && recipe.first_reach == recipe.reach && recipe.reach >= 1 &&
      recipe.reach <= kMostUnrolled) {
    return gpu::with_constants<kMostUnrolled>(
        recipe.reach, plane.shape.channels, [&](auto reach, auto bytes) {
          using Passes = SquarePasses<decltype(reach)::value, decltype(bytes)::value>;
          return gpu::separable_filter(Passes{recipe.dilates ? ~0U : 0}, recipe.reach, plane, stream);
        });
  }
  const auto kernel = plane.is_deep() ? kernel_that<std::uint16_t>(recipe.dilates)
                                      : kernel_that<std::uint8_t>(recipe.dilates);
  const int margin = round_up(divide_up(recipe.reach * plane.shape.pixel_bytes(), 4), 4);
  return plane_kernel([=, &stream](const View& in, const View& out) {
    const gpu::Launch shape{{out.row_bytes(), out.height},
                            {(kBlock - 2 * margin) * 4, kRows},
                            {kBlock, 1},
                            1,
                            4 * (kBlock + 2 * kRoom) * 16};
    return gpu::launch(stream, kernel, shape,
                       MorphologyJob{plane.bordered(in), out, plane.kept_bits(), margin, recipe});
  });
}

}  // namespace hipcv::morphology
