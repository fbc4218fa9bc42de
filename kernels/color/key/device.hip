// One launch keys a frame. A thread takes a few pixels of one row, and with subsampling their chroma too.
#include "common/gpu/pointwise.hpp"
#include "kernels/color/key/recipe.hpp"

namespace hipcv::key {
namespace {

constexpr int kPlanarPixels = 8;

struct KeyJob {
  Recipe recipe;
  Frame in;
  Frame out;
};

__global__ void __launch_bounds__(gpu::kRunThreadCount) key_packed(const KeyJob job) {
  const gpu::Run run = gpu::Run::of(job.out[0]);
  if (run.count == 0) return;
  const Recipe& recipe = job.recipe;
  gpu::Run::Bytes pixels = run.load(job.in[0]);
  HIPCV_UNROLL
  for (int i = 0; i < gpu::Run::Bytes::kWords; ++i) {
    const unsigned word = gpu::pick_bytes(pixels.words[i], 0, recipe.first_color != 0 ? 0x0321 : 0x3210);
    const auto byte = [&](int c) { return gpu::to_float(static_cast<int>(word >> 8 * c & 0xff)); };
    const Matte::Keyed keyed = recipe.matte(byte(0), byte(1), byte(2), recipe.reads_alpha ? byte(3) : 255.0F);
    pixels.words[i] = gpu::pick_bytes(gpu::pick_bytes(keyed.colors[0], keyed.colors[1], 0x0040),
                                      gpu::pick_bytes(keyed.colors[2], keyed.alpha, 0x0040),
                                      recipe.first_color != 0 ? 0x4105 : 0x5410);
  }
  run.store(pixels, job.out[0]);
}

/// Some samples of one row of a plane, of which only those inside the row are read or written.
template <class T, int Count>
struct Samples {
  using Chunk = gpu::Chunk<Count * sizeof(T)>;

  static HIPCV_DEVICE std::array<float, Count> load(const View& plane, int x, int y) {
    const Chunk chunk = Chunk::load(plane.row(y) + x * sizeof(T), 0, (plane.width - x) * int{sizeof(T)});
    std::array<float, Count> values{};
    HIPCV_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = gpu::to_float(chunk.template get<T>(i));
    return values;
  }

  template <class Value>
  static HIPCV_DEVICE void store(const View& plane, int x, int y, const Value& value) {
    gpu::chunk_of<T, Count * sizeof(T)>(value).store(plane.row(y) + x * sizeof(T),
                                                     (plane.width - x) * int{sizeof(T)});
  }
};

/// Returns the chroma of this thread's pixels, which start at column `x`.
template <class T>
HIPCV_DEVICE std::array<float, kPlanarPixels> chroma_of_pixels(const Recipe& recipe, const View& plane, int x,
                                                               int y) {
  const Neighbours rows = recipe.chroma_rows(y);
  const auto* near_row = reinterpret_cast<const T*>(plane.row(rows.near));
  const auto* far_row = reinterpret_cast<const T*>(plane.row(rows.far));
  std::array<float, kPlanarPixels / 2 + 2> samples{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels / 2 + 2; ++i) {
    const int column = clamped(x / 2 - 1 + i, 0, plane.width - 1);
    const float near = gpu::to_float(near_row[column]);
    samples[i] = near + (gpu::to_float(far_row[column]) - near) * rows.far_weight;
  }
  std::array<float, kPlanarPixels> values{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels; ++i) {
    const float near = samples[i / 2 + 1];
    values[i] =
        near + (samples[i / 2 + i % 2 * 2] - near) * Recipe::far_weight(i % 2 != 0, recipe.siting.cosited_x);
  }
  return values;
}

template <class T>
HIPCV_DEVICE void key_chroma(const KeyJob& job, int x, int y) {
  using Half = Samples<T, kPlanarPixels / 2>;
  const auto blue = Half::load(job.in[1], x, y);
  const auto red = Half::load(job.in[2], x, y);
  std::array<Matte::Keyed, kPlanarPixels / 2> keyed{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels / 2; ++i) keyed[i] = job.recipe.matte(0, blue[i], red[i], 0);
  Half::store(job.out[1], x, y, [&](int i) { return keyed[i].colors[1]; });
  Half::store(job.out[2], x, y, [&](int i) { return keyed[i].colors[2]; });
}

template <class T, bool Subsampled>
__global__ void __launch_bounds__(gpu::kRunThreadCount) key_planar(const KeyJob job) {
  using Row = Samples<T, kPlanarPixels>;
  const Recipe& recipe = job.recipe;
  const int x = (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kPlanarPixels;
  const int y = gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
  if (x >= recipe.size.width || y >= recipe.size.height) return;
  const auto first = Row::load(job.in[0], x, y);
  const auto second = Subsampled ? chroma_of_pixels<T>(recipe, job.in[1], x, y) : Row::load(job.in[1], x, y);
  const auto third = Subsampled ? chroma_of_pixels<T>(recipe, job.in[2], x, y) : Row::load(job.in[2], x, y);
  std::array<float, kPlanarPixels> alpha{};
  if (recipe.reads_alpha) alpha = Row::load(job.in[kAlpha], x, y);
  std::array<Matte::Keyed, kPlanarPixels> keyed{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels; ++i) {
    keyed[i] =
        recipe.matte(first[i], second[i], third[i], recipe.reads_alpha ? alpha[i] : recipe.matte.highest);
  }
  Row::store(job.out[0], x, y, [&](int i) { return keyed[i].colors[0]; });
  Row::store(job.out[kAlpha], x, y, [&](int i) { return keyed[i].alpha; });
  if constexpr (Subsampled) {
    if ((y & recipe.chroma.shift_y) == 0) key_chroma<T>(job, x / 2, y >> recipe.chroma.shift_y);
  } else {
    Row::store(job.out[1], x, y, [&](int i) { return keyed[i].colors[1]; });
    Row::store(job.out[2], x, y, [&](int i) { return keyed[i].colors[2]; });
  }
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const Layout& out, gpu::Stream& stream) {
  gpu::Launch launch = gpu::in_runs(out.plane(0));
  void (*kernel)(KeyJob) = key_packed;
  if (out.info().has_alpha_plane()) {
    launch.items = out.size();
    launch.tile.width = gpu::kRunThreads.width * kPlanarPixels;
    const bool is_subsampled = out.info().is_subsampled();
    if (out.sample_type() == SampleType::u8) {
      kernel = is_subsampled ? key_planar<std::uint8_t, true> : key_planar<std::uint8_t, false>;
    } else {
      kernel = is_subsampled ? key_planar<std::uint16_t, true> : key_planar<std::uint16_t, false>;
    }
  }
  return kernel_from([=, &stream](const Frame& from, const Frame& to) {
    return gpu::launch(stream, kernel, launch, KeyJob{recipe, from, to});
  });
}

}  // namespace hipcv::key
