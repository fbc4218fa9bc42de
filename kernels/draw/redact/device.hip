// Redaction takes two launches, however many boxes there are. The first finds the cells' means, with one
// block for each cell, and the second paints the tiles.
#include "common/gpu/table.hpp"
#include "kernels/draw/redact/patch.hpp"
#include "kernels/draw/shape_tiles.hpp"

namespace hipcv::redact {
namespace {

namespace tiles = draw::shape_tiles;

struct PlaneJob {
  View plane;
  draw::Canvas canvas;
  Rect area;  ///< The samples that any patch can touch
  int first_patch;
  int patches;
  int first_cell;
};

struct RedactJob {
  std::array<PlaneJob, kMaxPlanes> planes;
  Method method;
  draw::PlaneSamples fill;
  const Patch* patches;  ///< The patches of all planes in turn. Their means are numbered in this order.
  Mean* means;
};

HIPCV_DEVICE const Patch& patch_with(int cell, const Patch* patches, int count) {
  int low = 0;
  while (count - low > 1) {
    const int middle = (low + count) / 2;
    (patches[middle].first_mean <= cell ? low : count) = middle;
  }
  return patches[low];
}

template <class T>
__global__ void __launch_bounds__(tiles::kThreads) measure_cells(const RedactJob job) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  const int cell = gpu::block_x();
  const auto is_past = [&](int plane) { return cell >= job.planes[plane].first_cell ? 1 : 0; };
  const PlaneJob& plane_job = job.planes[is_past(1) + is_past(2) + is_past(3)];
  const Patch& patch = patch_with(cell, job.patches + plane_job.first_patch, plane_job.patches);
  const Extent columns = patch.across.measured((cell - patch.first_mean) % patch.across.count);
  const Extent rows = patch.down.measured((cell - patch.first_mean) / patch.across.count);
  const int channels = plane_job.plane.channels;

  std::array<std::uint64_t, kMaxComponents> sums{};
  for (int y = rows.begin + gpu::thread_y(); y < rows.end; y += tiles::kThreadRows) {
    for (int x = columns.begin + gpu::thread_x(); x < columns.end; x += tiles::kSide) {
      const auto* pixel = reinterpret_cast<const T*>(plane_job.plane.pixel(x, y));
      HIPCV_UNROLL
      for (int c = 0; c < kMaxComponents; ++c) {
        sums[c] += c < channels ? pixel[c] >> plane_job.canvas.low_padding : 0;
      }
    }
  }
  auto* all = reinterpret_cast<std::array<std::uint64_t, kMaxComponents>*>(shared);
  const int thread = gpu::thread_y() * tiles::kSide + gpu::thread_x();
  all[thread] = sums;
  for (int half = tiles::kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    for (int c = 0; thread < half && c < channels; ++c) all[thread][c] += all[thread + half][c];
  }
  __syncthreads();
  if (thread < channels) job.means[cell][thread] = mean_of(all[0][thread], columns, rows);
}

template <class T>
HIPCV_DEVICE void paint_pixel(const RedactJob& job, const PlaneJob& plane_job, const Patch& patch, int x,
                              int y) {
  const int column = patch.across.index_of(x);
  const int row = patch.down.index_of(y);
  const auto mean = [&](int right, int below, int c) {
    return job.means[patch.first_mean + patch.down.neighbor(row + below) * patch.across.count +
                     patch.across.neighbor(column + right)][c];
  };
  const auto value = [&](int c) -> int {
    if (job.method == Method::fill) return job.fill[gpu::layer()][c];
    if (job.method == Method::pixelate) return round_to_even(mean(0, 0, c));
    const SplineWeights across = patch.across.weights_of(x, column);
    const auto along = [&](int below) {
      return across(mean(-1, below, c), mean(0, below, c), mean(1, below, c));
    };
    return round_to_even(patch.down.weights_of(y, row)(along(-1), along(0), along(1)));
  };
  auto* pixel = reinterpret_cast<T*>(plane_job.plane.pixel(x, y));
  for (int c = 0; c < plane_job.plane.channels; ++c) {
    pixel[c] = static_cast<T>(value(c) << plane_job.canvas.low_padding);
  }
}

template <class T>
__global__ void __launch_bounds__(tiles::kThreads) paint_patches(const RedactJob job) {
  const PlaneJob& plane_job = job.planes[gpu::layer()];
  const Rect tile = tiles::tile_of(plane_job.area);
  if (tile.empty()) return;
  const Patch* patches = job.patches + plane_job.first_patch;
  const int x = tile.x + gpu::thread_x();
  const auto row = [&](int r) { return tile.y + gpu::thread_y() + r * tiles::kThreadRows; };

  std::array<const Patch*, tiles::kRowsEach> last{};
  const auto take = [&](int index) {
    const Outline outline = patches[index].outline;
    HIPCV_UNROLL
    for (int r = 0; r < tiles::kRowsEach; ++r) {
      const Extent extent = outline.samples_of_row(row(r), plane_job.canvas);
      if (x >= extent.begin && x < extent.end) last[r] = outline.is_hole ? nullptr : patches + index;
    }
  };
  tiles::for_each_touching(
      plane_job.patches, [&](int index) { return !intersect(patches[index].area(), tile).empty(); }, take);
  HIPCV_UNROLL
  for (int r = 0; r < tiles::kRowsEach; ++r) {
    if (last[r] != nullptr && tile.contains(x, row(r))) paint_pixel<T>(job, plane_job, *last[r], x, row(r));
  }
}

class DeviceRedactor final : public Redactor {
 public:
  DeviceRedactor(const Layout& layout, gpu::Stream& stream) : layout_(layout), stream_(stream) {}

  Status run(const Frame& /*in*/, const Frame& out, const Work& work) const override {
    RedactJob job{{}, work.method, work.fill, nullptr, nullptr};
    gpu::Launch launch = tiles::launch_for(layout_.info().planes());
    patches_.clear();
    int cells = 0;
    for (int p = 0; p < kMaxPlanes; ++p) {
      PlaneJob& plane_job = job.planes[p];
      plane_job = {out[p],
                   draw::Canvas::of(layout_, p),
                   {},
                   static_cast<int>(patches_.size()),
                   static_cast<int>(work.patches[p].size()),
                   cells};
      for (Patch patch : work.patches[p]) {
        patch.first_mean = cells;
        if (!patch.outline.is_hole && work.means != 0) cells += patch.across.count * patch.down.count;
        plane_job.area = enclose(plane_job.area, patch.area());
        patches_.push_back(patch);
      }
      tiles::cover(plane_job.area, launch);
    }
    HIPCV_TRY(table_.assign(stream_, patches_));
    HIPCV_TRY(means_.reserve(stream_, cells));
    job.patches = table_.data();
    job.means = means_.data();

    const bool bytes = layout_.sample_type() == SampleType::u8;
    if (cells != 0) {
      HIPCV_TRY(gpu::launch(stream_, bytes ? measure_cells<std::uint8_t> : measure_cells<std::uint16_t>,
                            {{cells, 1}, {1, 1}, launch.threads, 1, tiles::kThreads * kMaxComponents * 8},
                            job));
    }
    return gpu::launch(stream_, bytes ? paint_patches<std::uint8_t> : paint_patches<std::uint16_t>, launch,
                       job);
  }

 private:
  Layout layout_;
  gpu::Stream& stream_;
  mutable std::vector<Patch> patches_;
  mutable gpu::Table<Patch> table_;
  mutable gpu::Table<Mean> means_;
};

}  // namespace

std::shared_ptr<const Redactor> device_kernel(const Layout& layout, gpu::Stream& stream) {
  return std::make_unique<DeviceRedactor>(layout, stream);
}

}  // namespace hipcv::redact
