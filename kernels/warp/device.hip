// A block makes a tile. Neighbouring threads sample neighbouring pixels, so that their loads share cache
// lines, and then trade them through shared memory, so that each writes whole words.
#include <memory>

#include "kernels/warp/sample.hpp"

namespace hipcv::warp {
namespace {

#ifndef PX
#define PX 4
#endif
#ifndef PATCH
#define PATCH 16
#endif
constexpr int kPixels = PX;  ///< Of a thread
constexpr int kThreads = kTileWidth * kTileHeight / kPixels;

/// Threads take the tile in patches this wide and kRowStep high, which at any angle cover few rows of the
/// input.
constexpr int kPatchWidth = PATCH;
constexpr int kRowStep = kTileHeight / kPixels;

/// Padded, so that the rows of a patch lie in different banks.
constexpr int kSharedRowWords = kTileWidth + kPatchWidth % 32;

struct Arguments {
  std::array<Plane, kMaxPlanes> planes;  ///< Of one shape, each in its layer of the grid
  std::array<Size, kMaxPlanes> inner;
  Positions positions;
  Sampling sampling;
};

/// For a column of this block's tile, every kRowStep rows from `first_row`.
HIPCV_DEVICE std::array<Position, kPixels> positions_at(const Positions& positions, int column,
                                                        int first_row) {
  const int left = gpu::block_x() * kTileWidth;
  const int top = gpu::block_y() * kTileHeight;
  std::array<Position, kPixels> found;
  if (positions.kind == Positions::Kind::affine) {
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const int y = top + first_row + i * kRowStep;
      found[i] = {static_cast<int>(positions.x.column_term(left + column) + positions.x.row_term(y)),
                  static_cast<int>(positions.y.column_term(left + column) + positions.y.row_term(y))};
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

template <int Size>
HIPCV_DEVICE void write_tile(const std::uint32_t* tile, const View& to) {
  constexpr int kAcross = kTileWidth / 4;
  HIPCV_UNROLL
  for (int round = 0; round < kPixels / 4; ++round) {
    const int column = gpu::thread_x() % kAcross * 4;
    const int row = gpu::thread_x() / kAcross + round * (kThreads / kAcross);
    const int x = gpu::block_x() * kTileWidth + column;
    const int y = gpu::block_y() * kTileHeight + row;
    if (x >= to.width || y >= to.height) continue;
    const auto four = gpu::Chunk<16>::load_aligned(
        reinterpret_cast<const std::uint8_t*>(tile + row * kSharedRowWords + column));
    gpu::Chunk<4 * Size>::shuffle(four, [](int i) {
      return i / Size * 4 + i % Size;
    }).store(to.row(y) + x * Size, (to.width - x) * Size);
  }
}

template <class Pixel, int Taps>
__global__ void __launch_bounds__(kThreads) sample_tile(const Arguments arguments) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* tile = reinterpret_cast<std::uint32_t*>(shared);
  const Plane& plane = arguments.planes[gpu::layer()];
  const PixelSampler<Pixel, Taps> sampler(plane, arguments.sampling, arguments.inner[gpu::layer()]);
  const int column = gpu::thread_x() % kPatchWidth + gpu::thread_x() / (kPatchWidth * kRowStep) * kPatchWidth;
  const int row = gpu::thread_x() / kPatchWidth % kRowStep;
  std::array<Position, kPixels> positions = positions_at(arguments.positions, column, row);
  std::uint32_t* first = tile + row * kSharedRowWords + column;

  bool all_inner = true;
  HIPCV_UNROLL
  for (int i = 0; i < kPixels; ++i) all_inner &= sampler.is_inner(positions[i]);
  if (all_inner) {
    std::array<std::uint32_t, kPixels> pixels;
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) pixels[i] = sampler.inner(positions[i]);
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) first[i * kRowStep * kSharedRowWords] = pixels[i];
  } else {
    HIPCV_KEEP_LOOP
    for (int i = 0; i < kPixels; ++i) {
      first[i * kRowStep * kSharedRowWords] = sampler.anywhere(positions[0]);
      HIPCV_UNROLL
      for (int next = 1; next < kPixels; ++next) {
        positions[next - 1] = positions[next];  // Indexing would leave registers
      }
    }
  }
  __syncthreads();
  write_tile<Pixel::kBytes>(tile, plane.to);
}

template <class Pixel, int Taps>
Status launch(gpu::Stream& stream, Arguments& arguments, int planes) {
  for (int p = 0; p < planes; ++p) {
    arguments.inner[p] = PixelSampler<Pixel, Taps>::inner_taps(arguments.planes[p].from);
  }
  const View& to = arguments.planes[0].to;
  const gpu::Launch shape{{to.width, to.height},
                          {kTileWidth, kTileHeight},
                          {kThreads, 1},
                          planes,
                          kTileHeight * kSharedRowWords * 4};
  return gpu::launch(stream, sample_tile<Pixel, Taps>, shape, arguments);
}

class DeviceSampler final : public Kernel {
 public:
  DeviceSampler(Recipe recipe, gpu::Stream& stream) : recipe_(std::move(recipe)), stream_(stream) {}

  Status run(const Frame& in, const Frame& out) override {
    for (int g = 0; const auto [first, count] : plane_groups(recipe_.out.info())) {
      Arguments arguments{{}, {}, recipe_.positions[g++], recipe_.sampling};
      for (int i = 0; i < count; ++i) {
        arguments.planes[i] = {in[first + i], out[first + i], recipe_.colors[first + i]};
      }
      const auto launcher = recipe_.choose_for(
          first, [](auto kind, auto taps) { return &launch<decltype(kind), decltype(taps)::value>; });
      HIPCV_TRY(launcher(stream_, arguments, count));
    }
    return {};
  }

 private:
  Recipe recipe_;
  gpu::Stream& stream_;
};

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  return std::make_unique<DeviceSampler>(recipe, stream);
}

}  // namespace hipcv::warp
