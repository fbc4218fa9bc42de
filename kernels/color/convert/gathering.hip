// Converts YUV to packed RGB straight from the samples that a fused chain has chosen, which saves gathering
// them into a frame first. Each thread makes four adjacent pixels of two rows.
#include <memory>

#include "common/fusion/gather.hpp"
#include "common/gpu/chunk.hpp"
#include "common/gpu/table.hpp"
#include "kernels/color/convert/recipe.hpp"

namespace hipcv::convert {
namespace {

using gather::Sources;

constexpr Size kGatherThreads{64, 2};
constexpr int kGatherRows = 2;

struct GatheredComponent {
  View plane;              ///< Its data points to this component's first sample.
  const Sources* columns;  ///< These are byte offsets, one for each output pixel.
  const Sources* rows;
};

struct GatheringJob {
  std::array<GatheredComponent, 3> in;
  View out;
  std::array<MixRow, 3> mix;  ///< The rows are in the order of the colours in memory.
  bool color_last;
  const std::uint8_t* table;
};

template <int Size>
__global__ void __launch_bounds__(kGatherThreads.width* kGatherThreads.height)
    convert_gathered(const GatheringJob job) {
  constexpr int kRun = Sources::kCount;
  const int index = gpu::block_x() * kGatherThreads.width + gpu::thread_x();
  const int top = (gpu::block_y() * kGatherThreads.height + gpu::thread_y()) * kGatherRows;
  if (index * kRun >= job.out.width || top >= job.out.height) return;

  // Nothing is computed until all is loaded, so the loads can be in flight together.
  std::array<std::array<std::array<int, 3>, kRun>, kGatherRows> yuv;
  HIPCV_UNROLL
  for (int c = 0; c < 3; ++c) {
    const Sources columns = job.in[c].columns[index];
    HIPCV_UNROLL
    for (int r = 0; r < kGatherRows; ++r) {
      const std::uint8_t* row = job.in[c].plane.row(job.in[c].rows[top / kRun].at[top % kRun + r]);
      HIPCV_UNROLL
      for (int i = 0; i < kRun; ++i) yuv[r][i][c] = row[columns.at[i]];
    }
  }
  HIPCV_UNROLL
  for (int r = 0; r < kGatherRows; ++r) {
    gpu::Chunk<4 * kRun> pixels;
    HIPCV_UNROLL
    for (int i = 0; i < kRun; ++i) {
      const auto [y, u, v] = yuv[r][i];
      std::uint32_t pixel = job.mix[0](y, u, v) | job.mix[1](y, u, v) << 8 | job.mix[2](y, u, v) << 16;
      pixel = job.color_last ? pixel << 8 | 0xff : pixel | 0xff000000;
      pixels.words[i] = job.table != nullptr ? gpu::look_up_pixel<Size>(pixel, job.table) : pixel;
    }
    const auto run = gpu::Chunk<Size * kRun>::shuffle(pixels, [](int i) { return i / Size * 4 + i % Size; });
    const int start = index * kRun * Size;
    if (top + r < job.out.height) run.store(job.out.row(top + r) + start, job.out.row_bytes() - start);
  }
}

/// Returns `indices[i >> shift] * size` for each i below `count`.
SampleMap::Indices for_each_pixel(const SampleMap::Indices& indices, int count, int shift, int size) {
  SampleMap::Indices all(count);
  for (int i = 0; i < count; ++i) all[i] = indices[i >> shift] * size;
  return all;
}

class GatheringConverter final : public Kernel {
 public:
  GatheringConverter(const Recipe& recipe, const DeviceTables& tables, gpu::Stream& stream)
      : recipe_(recipe), stream_(stream), job_{{}, {}, recipe.mix, recipe.out.color_last, tables[0]} {
    if (recipe.out.reversed) std::swap(job_.mix[0], job_.mix[2]);
  }

  Status prepare(const SampleMap& map) {
    return sources_.fill(stream_, [&] {
      for (int c = 0; c < 3; ++c) {
        const auto& [columns, rows] = map.planes[recipe_.in.planes[c]];
        const Subsampling shifts = c == 0 ? Subsampling{} : recipe_.in.chroma;
        const int size = c != 0 && recipe_.in.packing == Packing::semi_planar ? 2 : 1;
        job_.in[c].columns = sources_.add(
            gather::sources_of(for_each_pixel(columns, recipe_.size.width, shifts.shift_x, size), 1));
        job_.in[c].rows =
            sources_.add(gather::sources_of(for_each_pixel(rows, recipe_.size.height, shifts.shift_y, 1), 1));
      }
    });
  }

  Status run(const Frame& in, const Frame& out) const override {
    GatheringJob job = job_;
    job.out = out[0];
    for (int c = 0; c < 3; ++c) job.in[c].plane = in[recipe_.in.planes[c]];
    if (recipe_.in.packing == Packing::semi_planar) ++job.in[recipe_.in.reversed ? 1 : 2].plane.data;
    const Size tile{kGatherThreads.width * Sources::kCount, kGatherThreads.height * kGatherRows};
    return gpu::launch(stream_,
                       recipe_.out.packing == Packing::packed3 ? convert_gathered<3> : convert_gathered<4>,
                       {recipe_.size, tile, kGatherThreads}, job);
  }

 private:
  Recipe recipe_;
  gpu::Stream& stream_;
  GatheringJob job_;
  gpu::TableSet sources_;
};

}  // namespace

Planned gathering_kernel(const Recipe& recipe, const SampleMap& map, const DeviceTables& tables,
                         gpu::Stream& stream) {
  auto kernel = std::make_unique<GatheringConverter>(recipe, tables, stream);
  HIPCV_TRY(kernel->prepare(map));
  return kernel;
}

}  // namespace hipcv::convert
