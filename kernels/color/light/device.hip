// Each thread converts four groups of a row. A group is the one, two or four pixels that share their chroma.
#include "common/gpu/pointwise.hpp"
#include "kernels/color/light/recipe.hpp"

namespace hipcv::light {
namespace {

constexpr int kThreadGroups = 4;

struct LightJob {
  Recipe recipe;
  Frame in;  ///< The planes of both frames are in the order of their components.
  Frame out;
};

/// `Count` samples of one plane's row, from sample `x`.
template <int Count>
struct Samples {
  gpu::Chunk<2 * Count> words;

  HIPCV_DEVICE Samples(const View& plane, int x, int y)
      : words(gpu::Chunk<2 * Count>::load(plane.pixel(x, y), 0, 2 * (plane.width - x))) {}

  HIPCV_DEVICE float operator[](int i) const { return gpu::to_float(words.template get<std::uint16_t>(i)); }
};

template <int Count, class Value>
HIPCV_DEVICE void store_samples(const View& plane, int x, int y, const Value& value) {
  gpu::chunk_of<std::uint16_t, 2 * Count>(value).store(plane.pixel(x, y), 2 * (plane.width - x));
}

template <int Across>
__global__ void __launch_bounds__(gpu::kRunThreadCount) convert_groups(const LightJob job) {
  constexpr int kPixels = Across * kThreadGroups;
  const Recipe& recipe = job.recipe;
  const int x = (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kThreadGroups;
  const int y = gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
  if (x >= job.in[1].width || y >= job.in[1].height) return;
  const Samples<kThreadGroups> second(job.in[1], x, y);
  const Samples<kThreadGroups> third(job.in[2], x, y);
  const auto sample = [&](int component, const Triple& rgb) {
    return round_to_even(clamp_within(recipe.to_samples.row(component, rgb), 0, recipe.highest));
  };
  const auto scaled = [](const Triple& rgb, float gain) {
    return Triple{rgb[0] * gain, rgb[1] * gain, rgb[2] * gain};
  };
  const bool is_premultiplied = Across == 1 && recipe.per_alpha != 0;

  std::array<Triple, kThreadGroups> sums{};
  HIPCV_KEEP_LOOP
  for (int r = 0; r <= recipe.chroma.shift_y; ++r) {
    const int row = std::min((y << recipe.chroma.shift_y) + r, job.in[0].height - 1);
    const Samples<kPixels> first(job.in[0], Across * x, row);
    Samples<kPixels> alphas = first;
    if (recipe.has_alpha) {
      alphas = Samples<kPixels>(job.in[kAlpha], Across * x, row);
      alphas.words.store(job.out[kAlpha].pixel(Across * x, row), 2 * (job.in[0].width - Across * x));
    }
    std::array<int, kPixels> results;
    HIPCV_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const bool is_lone = Across == 2 && i % 2 == 1 && Across * x + i == job.in[0].width;
      const float alpha = __builtin_fmaxf(alphas[i] * recipe.per_alpha, kFaintestAlpha);
      Triple rgb =
          recipe.to_levels({is_lone ? first[i & ~1] : first[i], second[i / Across], third[i / Across]});
      rgb =
          is_premultiplied ? scaled(recipe.converted(scaled(rgb, 1 / alpha)), alpha) : recipe.converted(rgb);
      results[i] = sample(0, rgb);
      HIPCV_UNROLL
      for (int c = 0; c < 3; ++c) sums[i / Across][c] += rgb[c];
    }
    store_samples<kPixels>(job.out[0], Across * x, row, [&](int i) { return results[i]; });
  }
  const float share = recipe.chroma.shift_y != 0 ? 0.25F : 1.0F / Across;
  HIPCV_UNROLL
  for (int c = 1; c < 3; ++c) {
    store_samples<kThreadGroups>(job.out[c], x, y, [&](int i) { return sample(c, scaled(sums[i], share)); });
  }
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const TableMemory& tables, const Layout& out,
                      gpu::Stream& stream) {
  const Size threads = gpu::kRunThreads;
  const gpu::Launch shape{out.grid(1), {threads.width * kThreadGroups, threads.height}, threads};
  return kernel_from([recipe, kept = tables, shape, &stream](const Frame& from, const Frame& to) {
    const auto in_order = [](const Frame& frame, const std::array<int, 3>& planes) {
      return Frame{frame[planes[0]], frame[planes[1]], frame[planes[2]], frame[kAlpha]};
    };
    return gpu::launch(stream, recipe.chroma.shift_x != 0 ? convert_groups<2> : convert_groups<1>, shape,
                       LightJob{recipe, in_order(from, recipe.in_planes), in_order(to, recipe.out_planes)});
  });
}

}  // namespace hipcv::light
