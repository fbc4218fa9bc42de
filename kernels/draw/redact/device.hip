// Redaction takes two launches, however many boxes there are. The first finds the cells' means, with one
// block for each cell, and the second paints the tiles, or blends them if there are masks.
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
  const draw::MaskMap* masks = nullptr;
  const std::uint8_t* mask_samples = nullptr;
  const Extent* runs = nullptr;  ///< These two are the polygon's
  const int* run_starts = nullptr;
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

/// Gives the values that hide one pixel of a patch.
class HiddenPixel {
 public:
  HIPCV_DEVICE HiddenPixel(const RedactJob& job, const Patch& patch, int x, int y)
      : job_(job),
        patch_(patch),
        x_(x),
        y_(y),
        column_(patch.across.index_of(x)),
        row_(patch.down.index_of(y)) {}

  HIPCV_DEVICE int operator[](int c) const {
    if (job_.method == Method::fill) return job_.fill[gpu::layer()][c];
    if (job_.method == Method::pixelate) return round_to_even(mean(0, 0, c));
    const SplineWeights across = patch_.across.weights_of(x_, column_);
    const auto along = [&](int below) {
      return across(mean(-1, below, c), mean(0, below, c), mean(1, below, c));
    };
    return round_to_even(patch_.down.weights_of(y_, row_)(along(-1), along(0), along(1)));
  }

 private:
  HIPCV_DEVICE float mean(int right, int below, int c) const {
    return job_.means[patch_.first_mean + patch_.down.neighbor(row_ + below) * patch_.across.count +
                      patch_.across.neighbor(column_ + right)][c];
  }

  const RedactJob& job_;
  const Patch& patch_;
  int x_;
  int y_;
  int column_;
  int row_;
};

HIPCV_DEVICE bool is_in_outline(const RedactJob& job, const Outline& outline, const draw::Canvas& canvas,
                                int x, int y) {
  const auto holds = [&](Extent samples) { return x >= samples.begin && x < samples.end; };
  if (!holds(outline.samples_of_row(y, canvas))) return false;
  const auto is_in_row = [&](int row) {
    if (row >= canvas.frame.height) return false;
    for (int i = job.run_starts[row]; i < job.run_starts[row + 1]; ++i) {
      if (holds(samples_touching(job.runs[i], canvas.subsampling.shift_x))) return true;
    }
    return false;
  };
  return !outline.is_polygon || is_in_row(canvas.rows(y).first) || is_in_row(canvas.rows(y).second);
}

/// Paints each pixel once, from the last patch that holds it.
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
      if (is_in_outline(job, outline, plane_job.canvas, x, row(r))) {
        last[r] = outline.is_hole ? nullptr : patches + index;
      }
    }
  };
  tiles::for_each_touching(
      plane_job.patches, [&](int index) { return !intersect(patches[index].area(), tile).empty(); }, take);
  HIPCV_UNROLL
  for (int r = 0; r < tiles::kRowsEach; ++r) {
    if (last[r] == nullptr || !tile.contains(x, row(r))) continue;
    const HiddenPixel hidden(job, *last[r], x, row(r));
    auto* pixel = reinterpret_cast<T*>(plane_job.plane.pixel(x, row(r)));
    for (int c = 0; c < plane_job.plane.channels; ++c) {
      pixel[c] = static_cast<T>(hidden[c] << plane_job.canvas.low_padding);
    }
  }
}

/// Blends each patch in turn over a pixel, which stays in registers meanwhile.
template <class T>
__global__ void __launch_bounds__(tiles::kThreads) blend_patches(const RedactJob job) {
  const PlaneJob& plane_job = job.planes[gpu::layer()];
  const draw::Canvas& canvas = plane_job.canvas;
  const Rect tile = tiles::tile_of(plane_job.area, tiles::kThreadRows);
  if (tile.empty()) return;
  const Patch* patches = job.patches + plane_job.first_patch;
  const int x = tile.x + gpu::thread_x();
  const int y = tile.y + gpu::thread_y();
  const int channels = tile.contains(x, y) ? plane_job.plane.channels : 0;
  const auto for_each_channel = [&](const auto& body) {
    HIPCV_UNROLL
    for (int c = 0; c < kMaxComponents; ++c) {
      if (c < channels) body(c);
    }
  };
  const auto sample = [&](int c) -> T& { return reinterpret_cast<T*>(plane_job.plane.pixel(x, y))[c]; };

  std::array<int, kMaxComponents> input{};
  for_each_channel([&](int c) { input[c] = sample(c) >> canvas.low_padding; });
  std::array values = input;
  const auto blend_patch = [&](int index) {
    const Outline& outline = patches[index].outline;
    if (channels == 0 || !is_in_outline(job, outline, canvas, x, y)) return;
    float weight = 1;
    if (outline.mask >= 0) {
      const draw::MaskMap& mask = job.masks[outline.mask];
      weight = mask.value(job.mask_samples, mask.column(x, canvas), mask.row(y, canvas)) * draw::kPerLevel;
    }
    if (outline.is_hole) {
      for_each_channel([&](int c) { values[c] = draw::blend(values[c], input[c], weight); });
    } else if (weight != 0) {
      const HiddenPixel hidden(job, patches[index], x, y);
      for_each_channel([&](int c) { values[c] = draw::blend(values[c], hidden[c], weight); });
    }
  };
  tiles::for_each_touching(
      plane_job.patches, [&](int index) { return !intersect(patches[index].area(), tile).empty(); },
      blend_patch);
  for_each_channel([&](int c) { sample(c) = static_cast<T>(values[c] << canvas.low_padding); });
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
    HIPCV_TRY(upload_outlines(work, job));

    const bool bytes = layout_.sample_type() == SampleType::u8;
    if (cells != 0) {
      HIPCV_TRY(gpu::launch(stream_, bytes ? measure_cells<std::uint8_t> : measure_cells<std::uint16_t>,
                            {{cells, 1}, {1, 1}, launch.threads, 1, tiles::kThreads * kMaxComponents * 8},
                            job));
    }
    if (work.masks.maps.empty()) {
      return gpu::launch(stream_, bytes ? paint_patches<std::uint8_t> : paint_patches<std::uint16_t>, launch,
                         job);
    }
    launch.tile.height = tiles::kThreadRows;
    return gpu::launch(stream_, bytes ? blend_patches<std::uint8_t> : blend_patches<std::uint16_t>, launch,
                       job);
  }

 private:
  Status upload_outlines(const Work& work, RedactJob& job) const {
    HIPCV_TRY(masks_.assign(stream_, work.masks.maps));
    HIPCV_TRY(mask_samples_.assign(stream_, work.masks.samples));
    if (work.polygon && work.polygon != polygon_) {
      polygon_.reset();
      HIPCV_TRY(runs_.assign(stream_, work.polygon->runs));
      HIPCV_TRY(run_starts_.assign(stream_, work.polygon->starts));
      polygon_ = work.polygon;
    }
    job.masks = masks_.data();
    job.mask_samples = mask_samples_.data();
    job.runs = runs_.data();
    job.run_starts = run_starts_.data();
    return {};
  }

  Layout layout_;
  gpu::Stream& stream_;
  mutable std::vector<Patch> patches_;
  mutable gpu::Table<Patch> table_;
  mutable gpu::Table<Mean> means_;
  mutable gpu::Table<draw::MaskMap> masks_;
  mutable gpu::Table<std::uint8_t> mask_samples_;
  mutable std::shared_ptr<const Polygon> polygon_;  ///< The next two tables hold this one
  mutable gpu::Table<Extent> runs_;
  mutable gpu::Table<int> run_starts_;
};

}  // namespace

std::shared_ptr<const Redactor> device_kernel(const Layout& layout, gpu::Stream& stream) {
  return std::make_unique<DeviceRedactor>(layout, stream);
}

}  // namespace hipcv::redact
