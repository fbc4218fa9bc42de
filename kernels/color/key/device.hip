// One launch keys a frame. A thread takes a few pixels of one row, and with subsampling their chroma too.
#include "common/gpu/pointwise.hpp"
#include "kernels/color/key/recipe.hpp"

namespace hipcv::key {
namespace {

constexpr int kPackedRows = 4;
constexpr int kPlanarPixels = 8;

struct KeyJob {
  Recipe recipe;
  Frame in;
  Frame out;
};

/// Only the low 16 bits of each value count.
struct Keyed {
  std::array<int, 3> colors;
  int alpha;
};

HIPCV_DEVICE Keyed key_pixel(const Matte& matte, const std::array<float, 3>& colors, float alpha) {
  const auto dot = [&](const std::array<float, 4>& row) {
    return row[0] * colors[0] + row[1] * colors[1] + row[2] * colors[2] + row[3];
  };
  const int highest = static_cast<int>(matte.highest);
  const float share = __saturatef(dot(matte.along) - fabsf(dot(matte.across)));
  const float removed = matte.spill * share;
  const float gain = 1 / (1 - fminf(removed, matte.most_restored));
  const auto cleaned = [&](int i) {
    return gpu::round_to_sample(
        matte.black[i] + ((colors[i] - matte.black[i]) - removed * matte.key[i]) * gain, highest);
  };
  const float kept = alpha * __saturatef((matte.clear - share) * matte.per_share);
  return {{cleaned(0), cleaned(1), cleaned(2)}, gpu::round_to_sample(kept, highest)};
}

__global__ void __launch_bounds__(gpu::kRunThreadCount) key_packed(const KeyJob job) {
  const Recipe& recipe = job.recipe;
  // These selectors put the colours first, and then the alpha or, if there is none, 255.
  const unsigned alpha = !recipe.reads_alpha ? 4 : recipe.first_color != 0 ? 0 : 3;
  const unsigned order = alpha << 12 | (recipe.first_color != 0 ? 0x321 : 0x210);
  HIPCV_UNROLL
  for (int row = 0; row < kPackedRows; ++row) {
    const gpu::Run run = gpu::Run::of(job.out[0], row, kPackedRows);
    if (run.count == 0) return;
    gpu::Run::Bytes pixels = run.load(job.in[0]);
    HIPCV_UNROLL
    for (int i = 0; i < gpu::Run::Bytes::kWords; ++i) {
      const gpu::Chunk<4> pixel{{gpu::pick_bytes(pixels.words[i], 0xff, order)}};
      const auto byte = [&](int c) { return gpu::float_of<std::uint8_t>(pixel, c); };
      const Keyed keyed = key_pixel(recipe.matte, {byte(0), byte(1), byte(2)}, byte(3));
      pixels.words[i] = gpu::pick_bytes(gpu::pick_bytes(keyed.colors[0], keyed.colors[1], 0x0040),
                                        gpu::pick_bytes(keyed.colors[2], keyed.alpha, 0x0040),
                                        recipe.first_color != 0 ? 0x4105 : 0x5410);
    }
    run.store(pixels, job.out[0]);
  }
}

/// Some samples of one row of a plane, of which only those inside the row are read or written.
template <class T, int Count>
struct Samples {
  using Chunk = gpu::Chunk<Count * sizeof(T)>;

  static HIPCV_DEVICE std::array<float, Count> load(const View& plane, int x, int y) {
    const Chunk chunk = Chunk::load(plane.row(y) + x * sizeof(T), 0, (plane.width - x) * int{sizeof(T)});
    std::array<float, Count> values{};
    HIPCV_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = gpu::float_of<T>(chunk, i);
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
  const auto blend_rows = [&](const auto& column_of) {
    HIPCV_UNROLL
    for (int i = 0; i < kPlanarPixels / 2 + 2; ++i) {
      const float near = gpu::to_float(near_row[column_of(i)]);
      samples[i] = near + (gpu::to_float(far_row[column_of(i)]) - near) * rows.far_weight;
    }
  };
  // Away from the edges, the addresses are constant offsets from one.
  const std::ptrdiff_t first = x / 2 - 1;
  if (first >= 0 && first + kPlanarPixels / 2 + 2 <= plane.width) {
    blend_rows([&](int i) { return first + i; });
  } else {
    blend_rows([&](int i) { return clamped(x / 2 - 1 + i, 0, plane.width - 1); });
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
  std::array<Keyed, kPlanarPixels / 2> keyed{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels / 2; ++i) keyed[i] = key_pixel(job.recipe.matte, {0, blue[i], red[i]}, 0);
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
  std::array<Keyed, kPlanarPixels> keyed{};
  HIPCV_UNROLL
  for (int i = 0; i < kPlanarPixels; ++i) {
    keyed[i] = key_pixel(recipe.matte, {first[i], second[i], third[i]},
                         recipe.reads_alpha ? alpha[i] : recipe.matte.highest);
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
  gpu::Launch launch = gpu::in_runs(out.plane(0), kPackedRows);
  void (*kernel)(KeyJob) = key_packed;
  if (out.info().has_alpha_plane()) {
    launch.items = out.size();
    launch.tile = {gpu::kRunThreads.width * kPlanarPixels, gpu::kRunThreads.height};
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
