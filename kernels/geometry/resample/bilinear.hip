// The commonest resize: 8-bit planes, the same format in and out, and at most two taps on each axis. A block
// blends pairs of input rows, 16 bytes at a time, into shared memory. Each thread then computes four adjacent
// bytes of each of the block's rows, whichever channels they are. One launch does all planes.
#include "kernels/geometry/resample/bilinear.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "common/gpu/chunk.hpp"
#include "common/gpu/table.hpp"

namespace hipcv::resample {
namespace {

constexpr int kThreads = 128;
constexpr int kBytes = 4;
constexpr int kRows = 4;
constexpr int kLoadersInARow = kThreads / kRows;
constexpr int kOne = 1 << kWeightBits;

/// Beyond this downscaling factor, most of the vertically blended samples would go unused.
constexpr int kMostShrinking = 8;

/// Each entry describes one output byte. The bits from kOffsetShift up are the offset of its first tap in the
/// block's span. The low bits are the weight of its second tap, which is one pixel to the right.
struct alignas(16) Columns {
  static constexpr int kOffsetShift = kWeightBits + 1;

  std::array<std::uint32_t, kBytes> taps;
};

struct alignas(8) Row {
  std::uint16_t upper;
  std::uint16_t lower;
  int lower_weight;
};

constexpr int kColorPlanes = 3;

struct Plane {
  View from;
  View to;
  const Columns* columns;
  const Span* spans;  ///< The input bytes that each column of blocks reads, starting at a multiple of 16
  const Row* rows;    ///< Padded to a multiple of kRows
  int first_block;    ///< The plane's first row of blocks. Planes are stacked vertically in the grid.
};

struct Arguments {
  std::array<Plane, kColorPlanes> planes;
  int pitch;              ///< Values in a row of shared memory
  std::uint32_t padding;  ///< The bits of a pixel that are always set
};

/// Blends two rows of bytes into fine values (see recipe.hpp), in 16-bit lanes.
HIPCV_DEVICE gpu::Chunk<32> blend(const gpu::Chunk<16>& upper, const gpu::Chunk<16>& lower,
                                  unsigned weights) {
  static_assert(kWeightBits - kByteToFine == 8, "the shift is a choice of bytes");
  gpu::Chunk<32> values;
  HIPCV_UNROLL
  for (int w = 0; w < gpu::Chunk<32>::kWords; ++w) {
    const unsigned pairs =
        gpu::pick_bytes(upper.words[w / 2], lower.words[w / 2], w % 2 == 0 ? 0x5140 : 0x7362);
    values.words[w] = gpu::pick_bytes(gpu::add_pair_products<0>(128U, pairs, weights),
                                      gpu::add_pair_products<1>(128U, pairs, weights), 0x6521);
  }
  return values;
}

HIPCV_DEVICE void blend_rows(const Plane& plane, int y, std::uint16_t* values) {
  const Span span = plane.spans[gpu::block_x()];
  const Row row = plane.rows[y];
  const auto weights = static_cast<unsigned>(row.lower_weight << 16 | (kOne - row.lower_weight));
  const std::uint8_t* upper = plane.from.row(row.upper) + span.first;
  const std::uint8_t* lower = plane.from.row(row.lower) + span.first;
  const int room = plane.from.row_bytes() - span.first;
  const auto store = [&](int x, const gpu::Chunk<16>& a, const gpu::Chunk<16>& b) {
    blend(a, b, weights).store_aligned(reinterpret_cast<std::uint8_t*>(values + x));
  };
  constexpr int kStep = kLoadersInARow * 16;
  int x = gpu::thread_x() % kLoadersInARow * 16;
  if (round_up(span.count, 16) <= room && gpu::is_aligned<16>(upper) && gpu::is_aligned<16>(lower)) {
    for (; x < span.count; x += 2 * kStep) {  // Four loads in flight
      const int next = x + kStep < span.count ? x + kStep : x;
      const std::array<gpu::Chunk<16>, 4> loaded{
          gpu::Chunk<16>::load_aligned(upper + x), gpu::Chunk<16>::load_aligned(lower + x),
          gpu::Chunk<16>::load_aligned(upper + next), gpu::Chunk<16>::load_aligned(lower + next)};
      store(x, loaded[0], loaded[1]);
      if (next != x) store(next, loaded[2], loaded[3]);
    }
  }
  for (; x < span.count; x += kStep) {
    store(x, gpu::Chunk<16>::load(upper + x, 0, room - x), gpu::Chunk<16>::load(lower + x, 0, room - x));
  }
}

template <int Channels>
HIPCV_DEVICE void resize_plane(const Plane& plane, int pitch, std::uint32_t padding) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* values = reinterpret_cast<std::uint16_t*>(shared);
  if (gpu::block_x() * kThreads * kBytes >= plane.to.row_bytes()) return;
  const int index = gpu::block_x() * kThreads + gpu::thread_x();
  const int top = (gpu::block_y() - plane.first_block) * kRows;
  const Columns columns = plane.columns[index];
  const int own_row = gpu::thread_x() / kLoadersInARow;
  blend_rows(plane, top + own_row, values + own_row * pitch);
  __syncthreads();

  const int room = plane.to.width * Channels - index * kBytes;
  if (room <= 0) return;
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    // kHalves rounds to a fine value and then to a byte. kUp shifts the result into the sum's top byte.
    constexpr int kUp = 24 - kWeightBits - kByteToFine;
    constexpr unsigned kHalves = (kOne / 2 + (kOne << kByteToFine) / 2) << kUp;
    const auto sum = [&](int i) {
      const std::uint16_t* pair = values + r * pitch + (columns.taps[i] >> Columns::kOffsetShift);
      const unsigned weight = columns.taps[i] % (1U << Columns::kOffsetShift) << kUp;
      return pair[0] * ((kOne << kUp) - weight) + pair[Channels] * weight + kHalves;
    };
    const gpu::Chunk<kBytes> result{{gpu::pick_bytes(gpu::pick_bytes(sum(0), sum(1), 0x73),
                                                     gpu::pick_bytes(sum(2), sum(3), 0x73), 0x5410) |
                                     (Channels == kBytes ? padding : 0)}};
    if (top + r < plane.to.height) result.store(plane.to.row(top + r) + index * kBytes, room);
  }
}

/// The first plane has `First` channels, and any others have `Rest`.
template <int First, int Rest>
__global__ void __launch_bounds__(kThreads) resize(const Arguments arguments) {
  if (Rest == 0 || gpu::block_y() < arguments.planes[1].first_block) {
    resize_plane<First>(arguments.planes[0], arguments.pitch, arguments.padding);
  } else if constexpr (Rest != 0) {
    resize_plane<Rest>(arguments.planes[gpu::block_y() < arguments.planes[2].first_block ? 1 : 2],
                       arguments.pitch, 0);
  }
}

int second_weight(const Taps& taps, int output) {
  return kOne - taps.weights[static_cast<std::size_t>(output) * taps.most];
}

struct ColumnTables {
  std::vector<Columns> columns;  ///< Padded to whole blocks
  std::vector<Span> spans;
};

ColumnTables column_tables(const Taps& taps, const View& from) {
  constexpr int kBlockBytes = kThreads * kBytes;
  const int bytes = static_cast<int>(taps.spans.size()) * from.channels;
  // Both taps must lie in the row, so the row's last pixel can only be a second tap.
  const auto first_tap = [&](int byte) {
    return std::min(taps.spans[byte / from.channels].first, from.width - 2);
  };
  ColumnTables tables{std::vector<Columns>(round_up(bytes, kBlockBytes) / kBytes), {}};
  for (int i = 0; i < bytes; ++i) {
    if (i % kBlockBytes == 0) tables.spans.push_back({first_tap(i) * from.channels / 16 * 16, 0});
    Span& span = tables.spans.back();
    const int x = i / from.channels;
    const int at = first_tap(i) * from.channels + i % from.channels - span.first;
    span.count = std::max(span.count, at + from.channels + 1);
    tables.columns[i / kBytes].taps[i % kBytes] =
        static_cast<std::uint32_t>(at) << Columns::kOffsetShift |
        (first_tap(i) != taps.spans[x].first ? kOne : second_weight(taps, x));
  }
  return tables;
}

std::vector<Row> row_table(const Taps& taps) {
  std::vector<Row> table(round_up<std::size_t>(taps.spans.size(), kRows));
  for (int y = 0; y < std::ssize(taps.spans); ++y) {
    const auto [first, count] = taps.spans[y];
    table[y] = {static_cast<std::uint16_t>(first),
                static_cast<std::uint16_t>(first + (count - 1) * taps.step), second_weight(taps, y)};
  }
  return table;
}

class Bilinear final : public Kernel {
 public:
  explicit Bilinear(gpu::Stream& stream) : stream_(stream) {}

  Status prepare(const Recipe& recipe) {
    const FormatInfo& format = recipe.in.info();
    for (int p = 0; p < kColorPlanes; ++p) {
      Plane& plane = arguments_.planes[p];
      plane.first_block = shape_.items.height;
      if (p >= format.planes()) continue;
      const Group& group = recipe.pass_of_plane(p).groups[0];
      const ColumnTables tables = column_tables(group.columns, recipe.in_shape[p]);
      for (const Span& span : tables.spans) {
        arguments_.pitch = std::max(arguments_.pitch, round_up(span.count, 16));
      }
      HIPCV_TRY(columns_[p].assign(stream_, tables.columns));
      HIPCV_TRY(spans_[p].assign(stream_, tables.spans));
      plane.spans = spans_[p].data();
      HIPCV_TRY(rows_[p].assign(stream_, row_table(group.rows)));
      plane.columns = columns_[p].data();
      plane.rows = rows_[p].data();
      shape_.items = {std::max(shape_.items.width, recipe.out.plane(p).row_bytes()),
                      plane.first_block + divide_up(recipe.out.plane(p).height, kRows)};
    }
    shape_.shared_bytes = kRows * arguments_.pitch * 2;
    arguments_.padding = recipe.padding_bits();
    constexpr std::array kByPlanes{resize<1, 0>, resize<1, 2>, resize<1, 1>};
    const int channels = recipe.in.plane(0).channels;
    kernel_ = channels == 4 ? resize<4, 0> : channels == 3 ? resize<3, 0> : kByPlanes[format.planes() - 1];
    return {};
  }

  Status run(const Frame& in, const Frame& out) const override {
    Arguments arguments = arguments_;
    for (int p = 0; p < kColorPlanes; ++p) {
      arguments.planes[p].from = in[p];
      arguments.planes[p].to = out[p];
    }
    return gpu::launch(stream_, kernel_, shape_, arguments);
  }

 private:
  gpu::Stream& stream_;
  std::array<gpu::Table<Columns>, kColorPlanes> columns_;
  std::array<gpu::Table<Span>, kColorPlanes> spans_;
  std::array<gpu::Table<Row>, kColorPlanes> rows_;
  Arguments arguments_{};
  gpu::Launch shape_{{}, {kThreads * kBytes, 1}, {kThreads, 1}};
  void (*kernel_)(Arguments) = nullptr;
};

}  // namespace

bool is_bilinear(const Recipe& recipe) {
  const auto suits = [&](const Pass& pass) {
    return recipe.in_shape[pass.sources[0].plane].width > 1 &&
           pass.groups[0].columns.reach(0, pass.grid.width).count <= kMostShrinking * pass.grid.width;
  };
  return recipe.is_plane_to_plane() && std::ranges::all_of(recipe.passes, suits);
}

Planned bilinear_kernel(const Recipe& recipe, gpu::Stream& stream) {
  auto kernel = std::make_unique<Bilinear>(stream);
  HIPCV_TRY(kernel->prepare(recipe));
  return kernel;
}

}  // namespace hipcv::resample
