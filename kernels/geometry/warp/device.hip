// A block computes a tile, and a thread a few pixels of one column, so adjacent threads share cache lines.
#include <memory>

#include "kernels/geometry/warp/sample.hpp"

namespace hipcv::warp {
namespace {

constexpr int kPixels = 4;  ///< Pixels per thread, kRowStep rows apart
constexpr int kRowStep = kTileHeight / kPixels;
constexpr int kThreads = kTileWidth * kRowStep;

struct Arguments {
  std::array<Plane, kMaxPlanes> planes;  ///< Planes of one shape, one per layer of the grid
  std::array<Size, kMaxPlanes> inner;
  Positions positions;
  Sampling sampling;
  DeviceTables tables{};  ///< These are in the order of `planes`.
};

/// Returns the source positions for one column of this block's tile, every kRowStep rows from `first_row`.
HIPCV_DEVICE std::array<Position, kPixels> positions_at(const Positions& positions, int column,
                                                        int first_row) {
  const int left = gpu::block_x() * kTileWidth;
  const int top = gpu::block_y() * kTileHeight;
  std::array<Position, kPixels> found;
  if (positions.kind == Positions::Kind::affine) {
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const int row = first_row + i * kRowStep;
      found[i] = {positions.x.anchor(left, top) + positions.x.reach(column, row),
                  positions.y.anchor(left, top) + positions.y.reach(column, row)};
    }
  } else if (positions.kind == Positions::Kind::mapped) {
    const TilePositions& tile =
        positions.tiles[gpu::block_y() * static_cast<int>(gridDim.x) + gpu::block_x()];
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const TilePositions::Row& row = tile.rows[first_row + i * kRowStep];
      found[i] = {row.x[column], row.y[column]};
    }
  } else {
    const TileProjection projection(positions.projection, left, top);
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) found[i] = projection(column, first_row + i * kRowStep);
  }
  return found;
}

using Pixels = std::array<std::uint32_t, kPixels>;

/// Threads exchange pixels through shared memory, so that each has four in a row and can write whole words.
template <int Size>
HIPCV_DEVICE void write_in_fours(const Pixels& pixels, const View& to) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const int thread = gpu::thread_y() * kTileWidth + gpu::thread_x();
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i) {
    reinterpret_cast<std::uint32_t*>(shared)[i * kThreads + thread] = pixels[i];
  }
  __syncthreads();
  static_assert(kPixels == 4);
  const int x = gpu::block_x() * kTileWidth + static_cast<int>(4U * thread % kTileWidth);
  const int y = gpu::block_y() * kTileHeight + static_cast<int>(4U * thread / kTileWidth);
  if (x >= to.width || y >= to.height) return;
  const auto words = gpu::Chunk<16>::load_aligned(reinterpret_cast<const std::uint8_t*>(shared + thread));
  gpu::Chunk<4 * Size>::shuffle(words, [](int i) {
    return i / Size * 4 + i % Size;
  }).store(to.row(y) + x * Size, (to.width - x) * Size);
}

/// Writes each pixel with one store, which requires aligned pixels.
template <int Size>
HIPCV_DEVICE void write_singly(const Pixels& pixels, const View& to) {
  using Stored = std::conditional_t<Size == 1, std::uint8_t,
                                    std::conditional_t<Size == 2, std::uint16_t, std::uint32_t>>;
  const int x = gpu::block_x() * kTileWidth + gpu::thread_x();
  const int top = gpu::block_y() * kTileHeight + gpu::thread_y();
  if (x >= to.width) return;
  std::uint8_t* next = to.row(top) + x * Size;
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i, next += kRowStep * to.row_stride) {
    if (top + i * kRowStep < to.height) *reinterpret_cast<Stored*>(next) = static_cast<Stored>(pixels[i]);
  }
}

template <class Pixel, int Taps>
__global__ void __launch_bounds__(kThreads) sample_tile(const Arguments arguments) {
  const int layer = Pixel::kChannels == 1 ? gpu::layer() : 0;  // No format has two planes of several channels
  const Plane& plane = arguments.planes[layer];
  const PixelSampler<Pixel, Taps> sampler(plane, arguments.sampling, arguments.inner[layer]);
  std::array<Position, kPixels> positions =
      positions_at(arguments.positions, gpu::thread_x(), gpu::thread_y());

  bool all_inner = true;
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i) all_inner &= sampler.is_inner(positions[i]);
  Pixels pixels{};
  if (all_inner) {
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) pixels[i] = sampler.inner(positions[i]);
  } else {
    HIPCV_KEEP_LOOP
    for (int i = 0; i < kPixels; ++i) {
      const std::uint32_t pixel = sampler.anywhere(positions[0]);
      HIPCV_UNROLL
      for (int next = 1; next < kPixels; ++next) {  // Indexing by i would force the arrays out of registers.
        positions[next - 1] = positions[next];
        pixels[next - 1] = pixels[next];
      }
      pixels.back() = pixel;
    }
  }
  if constexpr (Pixel::kBytes == Pixel::kChannels) {
    if (const std::uint8_t* table = arguments.tables[layer]) {
      HIPCV_UNROLL
      for (std::uint32_t& pixel : pixels) pixel = gpu::look_up_pixel<Pixel::kChannels>(pixel, table);
    }
  }
  const auto skew = reinterpret_cast<std::uintptr_t>(plane.to.data) | plane.to.row_stride;
  if (Pixel::kBytes != 3 && skew % Pixel::kBytes == 0) {
    write_singly<Pixel::kBytes>(pixels, plane.to);
  } else {
    write_in_fours<Pixel::kBytes>(pixels, plane.to);
  }
}

template <class Pixel, int Taps>
Status launch(gpu::Stream& stream, Arguments& arguments, int planes) {
  for (int p = 0; p < planes; ++p) {
    arguments.inner[p] = PixelSampler<Pixel, Taps>::inner_taps(arguments.planes[p].from);
  }
  const View& to = arguments.planes[0].to;
  const gpu::Launch shape{{to.width, to.height},
                          {kTileWidth, kTileHeight},
                          {kTileWidth, kRowStep},
                          planes,
                          kTileHeight * kTileWidth * 4};
  return gpu::launch(stream, sample_tile<Pixel, Taps>, shape, arguments);
}

class DeviceSampler final : public Kernel {
 public:
  DeviceSampler(Recipe recipe, const DeviceTables& tables, gpu::Stream& stream)
      : recipe_(std::move(recipe)), tables_(tables), stream_(stream) {}

  Status run(const Frame& in, const Frame& out) const override {
    for (int g = 0; const auto [first, count] : plane_groups(recipe_.out.info())) {
      Arguments arguments{{}, {}, recipe_.positions[g++], recipe_.sampling};
      for (int i = 0; i < count; ++i) {
        arguments.planes[i] = {in[first + i], out[first + i], recipe_.colors[first + i]};
        arguments.tables[i] = tables_[first + i];
      }
      const auto launcher = recipe_.choose_for(
          first, [](auto kind, auto taps) { return &launch<decltype(kind), decltype(taps)::value>; });
      HIPCV_TRY(launcher(stream_, arguments, count));
    }
    return {};
  }

 private:
  Recipe recipe_;
  DeviceTables tables_;
  gpu::Stream& stream_;
};

}  // namespace

Planned device_kernel(const Recipe& recipe, const DeviceTables& tables, gpu::Stream& stream) {
  return std::make_unique<DeviceSampler>(recipe, tables, stream);
}

}  // namespace hipcv::warp
