// The commonest resize, with no tile and no barrier: planes of bytes, each to its like, by at most two taps
// each way. A thread makes four adjacent bytes of a few rows, whichever channels they are. One launch does
// all planes.
#include "kernels/resample/bilinear.hpp"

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
constexpr int kOne = 1 << kWeightBits;

/// For each byte: where its first tap is in the row, above the weight of the tap one pixel further on.
struct alignas(16) Columns {
  static constexpr int kOffsetShift = kWeightBits + 1;

  std::array<std::uint32_t, kBytes> taps;
};

struct alignas(8) Row {
  std::uint16_t upper;
  std::uint16_t lower;
  int lower_weight;
};

struct Plane {
  View from;
  View to;
  const Columns* columns;
  const Row* rows;  ///< Padded to a multiple of kRows
  int first_block;  ///< Planes lie one below the other in the grid
};

struct Arguments {
  std::array<Plane, kMaxPlanes> planes;
  std::uint32_t padding;  ///< The bits of a pixel that are always set
};

template <int Channels>
HIPCV_DEVICE void resize_plane(const Plane& plane, std::uint32_t padding) {
  const int index = gpu::block_x() * kThreads + gpu::thread_x();
  const int room = plane.to.width * Channels - index * kBytes;
  if (room <= 0) return;
  const int top = (gpu::block_y() - plane.first_block) * kRows;
  const Columns columns = plane.columns[index];

  // Nothing is stored until all is loaded, so the loads can be in flight together.
  std::array<gpu::Chunk<kBytes>, kRows> results;
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const Row row = plane.rows[top + r];
    const std::uint8_t* upper = plane.from.row(row.upper);
    const std::uint8_t* lower = plane.from.row(row.lower);
    results[r] = gpu::Chunk<kBytes>::of([&](int i) {
      const std::uint32_t at = columns.taps[i] >> Columns::kOffsetShift;
      const auto weight = static_cast<int>(columns.taps[i] % (1U << Columns::kOffsetShift));
      const auto down = [&](int skip) {
        return round_shift(
            (upper + at)[skip] * (kOne - row.lower_weight) + (lower + at)[skip] * row.lower_weight,
            kWeightBits - kByteToFine);
      };
      // Rounding to a fine value and then to a byte, in one shift.
      constexpr int kHalves = kOne / 2 + (kOne << kByteToFine) / 2;
      return (down(0) * (kOne - weight) + down(Channels) * weight + kHalves) >> (kWeightBits + kByteToFine);
    });
    if (Channels == kBytes) results[r].words[0] |= padding;
  }
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    if (top + r < plane.to.height) results[r].store(plane.to.row(top + r) + index * kBytes, room);
  }
}

/// The first plane has `First` channels, and any others have `Rest`.
template <int First, int Rest>
__global__ void __launch_bounds__(kThreads) resize(const Arguments arguments) {
  if (Rest == 0 || gpu::block_y() < arguments.planes[1].first_block) {
    resize_plane<First>(arguments.planes[0], arguments.padding);
  } else if constexpr (Rest != 0) {
    resize_plane<Rest>(arguments.planes[gpu::block_y() < arguments.planes[2].first_block ? 1 : 2], 0);
  }
}

int second_weight(const Taps& taps, int output) {
  return kOne - taps.weights[static_cast<std::size_t>(output) * taps.most];
}

std::vector<Columns> column_table(const Taps& taps, const View& from) {
  const int bytes = static_cast<int>(taps.spans.size()) * from.channels;
  std::vector<Columns> table(divide_up(bytes, kBytes));
  for (int i = 0; i < bytes; ++i) {
    const int x = i / from.channels;
    const bool is_last = taps.spans[x].first == from.width - 1;  // Then it is the second tap of two
    const std::uint32_t at = (taps.spans[x].first - (is_last ? 1 : 0)) * from.channels + i % from.channels;
    table[i / kBytes].taps[i % kBytes] =
        at << Columns::kOffsetShift | (is_last ? kOne : second_weight(taps, x));
  }
  return table;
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
    for (int p = 0; p < kMaxPlanes; ++p) {
      Plane& plane = arguments_.planes[p];
      plane.first_block = shape_.items.height;
      if (p >= format.planes()) continue;
      const Group& group = (p == 0 ? recipe.passes.front() : recipe.passes.back()).groups[0];
      HIPCV_TRY(columns_[p].assign(stream_, column_table(group.columns, recipe.in.plane(p))));
      HIPCV_TRY(rows_[p].assign(stream_, row_table(group.rows)));
      plane.columns = columns_[p].data();
      plane.rows = rows_[p].data();
      shape_.items = {std::max(shape_.items.width, recipe.out.plane(p).row_bytes()),
                      plane.first_block + divide_up(recipe.out.plane(p).height, kRows)};
    }
    if (format.has(kAlpha) && !format.has_alpha) {
      arguments_.padding = 0xffU << 8 * format.components[kAlpha].offset;
    }
    constexpr std::array kByPlanes{resize<1, 0>, resize<1, 2>, resize<1, 1>};
    const int channels = recipe.in.plane(0).channels;
    kernel_ = channels == 4 ? resize<4, 0> : channels == 3 ? resize<3, 0> : kByPlanes[format.planes() - 1];
    return {};
  }

  Status run(const Frame& in, const Frame& out) override {
    for (int p = 0; p < kMaxPlanes; ++p) {
      arguments_.planes[p].from = in[p];
      arguments_.planes[p].to = out[p];
    }
    return gpu::launch(stream_, kernel_, shape_, arguments_);
  }

 private:
  gpu::Stream& stream_;
  std::array<gpu::Table<Columns>, kMaxPlanes> columns_;
  std::array<gpu::Table<Row>, kMaxPlanes> rows_;
  Arguments arguments_{};
  gpu::Launch shape_{{}, {kThreads * kBytes, 1}, {kThreads, 1}};
  void (*kernel_)(Arguments) = nullptr;
};

}  // namespace

bool is_bilinear(const Recipe& recipe) {
  const FormatInfo& format = recipe.in.info();
  const auto is_short = [](const Taps& taps) {
    return taps.most <= 2 && std::ranges::all_of(taps.weights, [](int weight) { return weight >= 0; });
  };
  const auto is_plain = [&](const Pass& pass) {
    return pass.mix.empty() && pass.picture == Rect{0, 0, pass.grid.width, pass.grid.height} &&
           recipe.in.grid(pass.first).width > 1 && is_short(pass.groups[0].rows) &&
           is_short(pass.groups[0].columns);
  };
  return recipe.in.format == recipe.out.format && format.depth == 8 && !format.is_packed_422() &&
         !recipe.uses_floats && !recipe.normalizes && std::ranges::all_of(recipe.passes, is_plain);
}

Planned bilinear_kernel(const Recipe& recipe, gpu::Stream& stream) {
  auto kernel = std::make_unique<Bilinear>(stream);
  HIPCV_TRY(kernel->prepare(recipe));
  return kernel;
}

}  // namespace hipcv::resample
