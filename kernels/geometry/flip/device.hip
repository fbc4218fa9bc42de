#include <memory>

#include "common/gpu/chunk.hpp"
#include "kernels/geometry/flip/recipe.hpp"

namespace hipcv::flip {
namespace {

using gpu::Chunk;

constexpr int kRowThreads = 128;

/// The smallest byte count that is a multiple of both the pixel size and 16.
template <int Size>
constexpr int kRunBytes = Size == 3 ? 48 : 16;

/// Each block copies or mirrors one segment of one row.
template <int Size, bool Mirrors>
__global__ void __launch_bounds__(kRowThreads) move_row(const PlaneJob job) {
  constexpr int kBytes = kRunBytes<Size>;
  HIP_DYNAMIC_SHARED(uint4, exchange)
  const int row_bytes = job.to.row_bytes();
  const int block_start = gpu::block_x() * kRowThreads * kBytes;
  const int start = block_start + gpu::thread_x() * kBytes;
  const int source = Mirrors ? row_bytes - start - kBytes : start;
  Chunk<kBytes> run;
  if (start < row_bytes) {
    run = Chunk<kBytes>::load(job.from.row(gpu::block_y()) + source, -source, row_bytes - source);
  }
  if (Mirrors) {
    run = Chunk<kBytes>::shuffle(run, [](int i) { return kBytes - (i / Size + 1) * Size + i % Size; });
  }
  gpu::store_side_by_side<kRowThreads>(run, job.to.row(gpu::block_y()) + block_start, row_bytes - block_start,
                                       reinterpret_cast<std::uint8_t*>(exchange));
}

/// A block transposes a tile through shared memory, each thread a square of 4 by 4 pixels in its registers.
constexpr int kSquare = 4;
constexpr int kSquares = 16;
constexpr int kTile = kSquare * kSquares;

/// The words in a row of squares. The count is odd, to avoid shared-memory bank conflicts down a column.
template <int Size>
constexpr int kSquareRowWords = kSquare * kSquares * Size + 1;

template <int Size, bool Chroma422>
HIPCV_DEVICE Chunk<kSquare * Size> read_four(const View& from, int column, int row) {
  using Four = Chunk<kSquare * Size>;
  if constexpr (Chroma422) {
    const auto read = [&](int y) {
      const Four pair = Four::load(from.pixel(column / 2, std::min(y, from.height - 1)), 0,
                                   std::min(from.width - column / 2, 2));
      return Four::shuffle(pair, [](int i) { return i / 2; });
    };
    return gpu::average(read(2 * row), read(2 * row + 1));
  } else {
    return Four::load(from.row(row) + column * Size, 0, (from.width - column) * Size);
  }
}

template <int Size, bool Chroma422>
__global__ void __launch_bounds__(kSquares* kSquares) transpose(const PlaneJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* tile = reinterpret_cast<std::uint32_t*>(shared);
  using Four = Chunk<kSquare * Size>;
  const int left = gpu::block_x() * kTile;
  const int top = gpu::block_y() * kTile;

  // Neighbouring threads read neighbouring squares of the input...
  Chunk<kSquare * kSquare * Size> square;
  HIPCV_UNROLL
  for (int r = 0; r < kSquare; ++r) {
    const int column = top + gpu::thread_x() * kSquare;
    const int row = left + gpu::thread_y() * kSquare + r;
    if (column >= job.to.height || row >= job.to.width) continue;
    const Four four = read_four<Size, Chroma422>(job.from, column, row);
    HIPCV_UNROLL
    for (int w = 0; w < Size; ++w) square.words[r * Size + w] = four.words[w];
  }
  square = decltype(square)::shuffle(square, [](int i) {
    const int pixel = i / Size;
    return (pixel % kSquare * kSquare + pixel / kSquare) * Size + i % Size;
  });
  HIPCV_UNROLL
  for (int w = 0; w < kSquare * Size; ++w) {
    tile[gpu::thread_x() * kSquareRowWords<Size> + w * kSquares + gpu::thread_y()] = square.words[w];
  }
  __syncthreads();

  // ...and write neighbouring squares of the output.
  const int x = left + gpu::thread_x() * kSquare;
  HIPCV_UNROLL
  for (int r = 0; r < kSquare; ++r) {
    const int y = top + gpu::thread_y() * kSquare + r;
    if (x >= job.to.width || y >= job.to.height) continue;
    Four four;
    HIPCV_UNROLL
    for (int w = 0; w < Size; ++w) {
      four.words[w] =
          tile[gpu::thread_y() * kSquareRowWords<Size> + (r * Size + w) * kSquares + gpu::thread_x()];
    }
    four.store(job.to.row(y) + x * Size, (job.to.width - x) * Size);
  }
}

template <int Size>
Status launch(gpu::Stream& stream, const PlaneJob& job) {
  const gpu::Launch rows{{job.to.row_bytes(), job.to.height},
                         {kRowThreads * kRunBytes<Size>, 1},
                         {kRowThreads, 1},
                         1,
                         kRowThreads * kRunBytes<Size>};
  const gpu::Launch tiles{{job.to.width, job.to.height},
                          {kTile, kTile},
                          {kSquares, kSquares},
                          1,
                          kSquares * kSquareRowWords<Size> * 4};
  switch (job.move) {
    case Move::copy: return gpu::launch(stream, move_row < Size == 3 ? 3 : 1, false >, rows, job);
    case Move::mirror: return gpu::launch(stream, move_row<Size, true>, rows, job);
    case Move::transpose: return gpu::launch(stream, transpose<Size, false>, tiles, job);
    default: return gpu::launch(stream, transpose<1, true>, tiles, job);
  }
}

class Flipper final : public Kernel {
 public:
  Flipper(const Recipe& recipe, gpu::Stream& stream) : recipe_(recipe), stream_(stream) {}

  Status run(const Frame& in, const Frame& out) const override {
    constexpr std::array kLaunchers{launch<1>, launch<2>, launch<3>, launch<4>};
    for (int p = 0; p < recipe_.out.info().planes(); ++p) {
      HIPCV_TRY(kLaunchers[out[p].pixel_bytes() - 1](stream_, recipe_.job(p, in, out)));
    }
    return {};
  }

 private:
  Recipe recipe_;
  gpu::Stream& stream_;
};

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  return std::make_unique<Flipper>(recipe, stream);
}

}  // namespace hipcv::flip
