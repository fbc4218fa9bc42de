#include "common/gpu/separable.hpp"
#include "kernels/filter/gaussian/recipe.hpp"

namespace hipcv::gaussian {
namespace {

template <int Reach, int PixelBytes>
struct ShortPasses {
  static constexpr int kReach = Reach;
  static constexpr int kPixelBytes = PixelBytes;
  static constexpr int kGrowth = 2;

  Recipe recipe;

  template <class Row>
  HIPCV_DEVICE gpu::Chunk<32> down(const Row& row) const {
    gpu::Chunk<32> sums;
    gpu::repeat<Reach != 0 ? Reach + 1 : 0>(recipe.down.reach + 1, [&](int i) {
      const std::uint32_t weights = recipe.down.short_weights[i] / 4 * 0x10001;
      const gpu::Chunk<16> above = row(-i);
      const gpu::Chunk<16> below = row(i);
      HIPCV_UNROLL
      for (int w = 0; w < gpu::Chunk<32>::kWords; ++w) {
        const std::uint32_t pairs =
            gpu::pick_bytes(above.words[w / 2], below.words[w / 2], w % 2 == 0 ? 0x5140 : 0x7362);
        sums.words[w] += gpu::pick_bytes(gpu::add_pair_products<0>(0U, pairs, weights),
                                         gpu::add_pair_products<1>(0U, pairs, weights), 0x6521);
      }
    });
    return sums;
  }

  template <int Bytes, class At>
  HIPCV_DEVICE gpu::Chunk<Bytes> across(const At& at) const {
    gpu::Chunk<2 * Bytes> sums;
    HIPCV_UNROLL
    for (int w = 0; w < sums.kWords; ++w) sums.words[w] = recipe.short_rounding() * 0x10001;
    gpu::repeat<Reach != 0 ? Reach + 1 : 0>(recipe.across.reach + 1, [&](int i) {
      const std::uint32_t weight = recipe.across.short_weights[i];
      const gpu::Chunk<2 * Bytes> before = at(-i);
      const gpu::Chunk<2 * Bytes> after = at(i);
      HIPCV_UNROLL
      for (int w = 0; w < sums.kWords; ++w) {
        const std::uint32_t both = before.words[w] + after.words[w];
        sums.words[w] += gpu::pick_bytes((both & 0xffff) * weight, (both >> 16) * weight, 0x7632);
      }
    });
    return gpu::narrow<std::uint8_t, 1>(sums);
  }
};

template <class T>
struct FloatPasses {
  static constexpr int kReach = 0;
  static constexpr int kPixelBytes = 0;
  static constexpr int kGrowth = 4 / sizeof(T);

  Recipe recipe;
  int low_padding;
  int max_value;

  template <class Row>
  HIPCV_DEVICE gpu::Chunk<16 * kGrowth> down(const Row& row) const {
    gpu::Chunk<16 * kGrowth> sums;
    for (int i = 0; i <= recipe.down.reach; ++i) {
      const gpu::Chunk<16> above = row(-i);
      const gpu::Chunk<16> below = row(i);
      HIPCV_UNROLL
      for (int s = 0; s < sums.kWords; ++s) {
        const int both = gpu::value_of<T>(above, s, low_padding) + gpu::value_of<T>(below, s, low_padding);
        sums.words[s] = std::bit_cast<std::uint32_t>(std::bit_cast<float>(sums.words[s]) +
                                                     gpu::to_float(both) * recipe.down.weights[i]);
      }
    }
    return sums;
  }

  template <int Bytes, class At>
  HIPCV_DEVICE gpu::Chunk<Bytes> across(const At& at) const {
    std::array<float, Bytes / sizeof(T)> sums{};
    for (int i = 0; i <= recipe.across.reach; ++i) {
      const auto before = at(-i);
      const auto after = at(i);
      HIPCV_UNROLL
      for (int s = 0; s < before.kWords; ++s) {
        sums[s] += (std::bit_cast<float>(before.words[s]) + std::bit_cast<float>(after.words[s])) *
                   recipe.across.weights[i];
      }
    }
    return gpu::chunk_of<T, Bytes>(
        [&](int s) { return std::min(round_to_even(sums[s]), max_value) << low_padding; });
  }
};

template <class Passes>
Planned filter_with(const Passes& passes, const PlaneSpec& plane, gpu::Stream& stream) {
  return gpu::separable_filter(passes, passes.recipe.across.reach, plane, stream);
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  constexpr int kMostUnrolled = 3;
  if (plane.is_deep()) {
    return filter_with(FloatPasses<std::uint16_t>{recipe, plane.low_padding, plane.max_value}, plane, stream);
  }
  if (!recipe.is_short) {
    return filter_with(FloatPasses<std::uint8_t>{recipe, 0, plane.max_value}, plane, stream);
  }
  if (recipe.down.reach != recipe.across.reach || recipe.down.reach > kMostUnrolled) {
    return filter_with(ShortPasses<0, 0>{recipe}, plane, stream);
  }
  return gpu::with_constants<kMostUnrolled>(
      recipe.down.reach, plane.shape.channels, [&](auto reach, auto bytes) {
        return filter_with(ShortPasses<decltype(reach)::value, decltype(bytes)::value>{recipe}, plane,
                           stream);
      });
}

}  // namespace hipcv::gaussian
