// Each thread converts 16 pixels of a row, or of two rows if they share their chroma.
#include <memory>

#include "common/gpu/lanes.hpp"
#include "kernels/color/convert/recipe.hpp"

namespace hipcv::convert {
namespace {

using gpu::Chunk;

constexpr int kPixels = 16;
constexpr int kThreads = 128;

using Channel = Chunk<kPixels>;
using FullPixels = std::array<Channel, 4>;

struct SubsampledPixels {
  Channel luma;
  std::array<Chunk<kPixels / 2>, 2> chroma;
};

/// The input or the output: its memory layout, and the plane of each colour component.
struct Image {
  Side side;
  std::array<View, 3> planes;
  /// A fused chain gives the output tables, here in the order of its channels in memory. Any may be null.
  std::array<const std::uint8_t*, 4> tables{};
};

struct Arguments {
  Recipe recipe;
  Image in;
  Image out;
};

/// Reads this thread's chunk of a row. Bytes past the row's end are zero.
template <int Bytes>
HIPCV_DEVICE Chunk<Bytes> read(const View& plane, int y) {
  const int start = (gpu::block_x() * kThreads + gpu::thread_x()) * Bytes;
  if (start >= plane.row_bytes()) return {};
  return Chunk<Bytes>::load(plane.row(y) + start, 0, plane.row_bytes() - start);
}

template <int Bytes>
HIPCV_DEVICE void write(const Chunk<Bytes>& chunk, const View& plane, int y) {
  HIP_DYNAMIC_SHARED(uint4, exchange)
  const int start = gpu::block_x() * kThreads * Bytes;
  gpu::store_side_by_side<kThreads>(chunk, plane.row(y) + start, plane.row_bytes() - start,
                                    reinterpret_cast<std::uint8_t*>(exchange));
}

HIPCV_DEVICE Channel opaque() { return {{~0U, ~0U, ~0U, ~0U}}; }

HIPCV_DEVICE FullPixels read_full(const Image& image, int y) {
  // Chroma is semi-planar, or has fewer rows than luma, only where a fused chain has gathered it.
  const int chroma_y = y >> image.side.chroma.shift_y;
  FullPixels v;
  if (image.side.packing == Packing::semi_planar) {
    auto chroma = gpu::deinterleave<2>(read<2 * kPixels>(image.planes[1], chroma_y));
    if (image.side.reversed) chroma = {chroma[1], chroma[0]};
    return {read<kPixels>(image.planes[0], y), chroma[0], chroma[1], opaque()};
  }
  if (image.side.packing == Packing::packed4) {
    v = gpu::deinterleave<4>(read<4 * kPixels>(image.planes[0], y));
    if (image.side.color_last) v = {v[1], v[2], v[3], v[0]};
  } else if (image.side.packing == Packing::packed3) {
    const auto colors = gpu::deinterleave<3>(read<3 * kPixels>(image.planes[0], y));
    v = {colors[0], colors[1], colors[2], opaque()};
  } else {
    v = {read<kPixels>(image.planes[0], y), read<kPixels>(image.planes[1], chroma_y),
         read<kPixels>(image.planes[2], chroma_y), opaque()};
  }
  if (image.side.reversed) v = {v[2], v[1], v[0], v[3]};
  return v;
}

HIPCV_DEVICE void write_full(const Image& image, FullPixels v, int y) {
  if (image.side.reversed) v = {v[2], v[1], v[0], v[3]};
  if (image.side.color_last) v = {v[3], v[0], v[1], v[2]};
  HIPCV_UNROLL
  for (int c = 0; c < 4; ++c) {
    const std::uint8_t* table = image.tables[c];
    if (table != nullptr) v[c] = Channel::of([&](int i) { return table[v[c].get(i)]; });
  }
  if (image.side.packing == Packing::packed4) {
    write(gpu::interleave(v), image.planes[0], y);
  } else if (image.side.packing == Packing::packed3) {
    write(gpu::interleave(std::array<Channel, 3>{v[0], v[1], v[2]}), image.planes[0], y);
  } else {
    write(v[0], image.planes[0], y);
    if (image.side.packing == Packing::gray) return;
    write(v[1], image.planes[1], y);
    write(v[2], image.planes[2], y);
  }
}

HIPCV_DEVICE SubsampledPixels read_subsampled(const Image& image, int y) {
  const int chroma_y = y >> image.side.chroma.shift_y;
  if (image.side.packing == Packing::packed422) {
    auto v = gpu::deinterleave<2>(read<2 * kPixels>(image.planes[0], y));
    if (image.side.color_last) v = {v[1], v[0]};
    return {v[0], gpu::deinterleave<2>(v[1])};
  }
  SubsampledPixels v{read<kPixels>(image.planes[0], y), {}};
  if (image.side.packing == Packing::semi_planar) {
    v.chroma = gpu::deinterleave<2>(read<kPixels>(image.planes[1], chroma_y));
    if (image.side.reversed) v.chroma = {v.chroma[1], v.chroma[0]};
  } else {
    v.chroma = {read<kPixels / 2>(image.planes[1], chroma_y), read<kPixels / 2>(image.planes[2], chroma_y)};
  }
  return v;
}

HIPCV_DEVICE void write_subsampled(const Image& image, SubsampledPixels v, int y) {
  const int chroma_y = y >> image.side.chroma.shift_y;
  if (image.side.reversed) v.chroma = {v.chroma[1], v.chroma[0]};
  if (image.side.packing == Packing::packed422) {
    std::array<Channel, 2> both{v.luma, gpu::interleave(v.chroma)};
    if (image.side.color_last) both = {both[1], both[0]};
    write(gpu::interleave(both), image.planes[0], y);
    return;
  }
  write(v.luma, image.planes[0], y);
  if (image.side.packing == Packing::semi_planar) {
    write(gpu::interleave(v.chroma), image.planes[1], chroma_y);
  } else {
    write(v.chroma[0], image.planes[1], chroma_y);
    write(v.chroma[1], image.planes[2], chroma_y);
  }
}

/// Duplicates the last pixel of a row of odd width, so that averaging the last pair gives that pixel.
HIPCV_DEVICE void complete_pair(Channel& channel, int width) {
  const int pixels = width - (gpu::block_x() * kThreads + gpu::thread_x()) * kPixels;
  if (pixels >= kPixels) return;
  HIPCV_UNROLL
  for (int i = 1; i < kPixels; i += 2) {
    if (i == pixels) channel.set(i, channel.get(i - 1));
  }
}

HIPCV_DEVICE Channel mixed(const MixRow& row, const FullPixels& v) {
  return Channel::of([&](int i) { return row(v[0].get(i), v[1].get(i), v[2].get(i)); });
}

template <bool Mixes>
__global__ void __launch_bounds__(kThreads) full_to_full(const Arguments arguments) {
  const Recipe& recipe = arguments.recipe;
  FullPixels v = read_full(arguments.in, gpu::block_y());
  if (!recipe.keeps_alpha) v[kAlpha] = opaque();
  if constexpr (Mixes) {
    if (recipe.out.packing == Packing::gray) {
      v[0] = mixed(recipe.mix[0], v);
    } else {
      v = {mixed(recipe.mix[0], v), mixed(recipe.mix[1], v), mixed(recipe.mix[2], v), v[kAlpha]};
    }
  }
  write_full(arguments.out, v, gpu::block_y());
}

/// Computes MixRow's sums for two pixels at once, in the 16-bit halves of a word. Biases keep each term and
/// the total between 0 and 65535, so that one 32-bit addition serves both pixels with no carry between them.
class PairMixer {
 public:
  HIPCV_DEVICE PairMixer(const std::array<MixRow, 3>& mix, const SubsampledPixels& in)
      : luma_factor_(2 * mix[0].factors[0]) {
    HIPCV_UNROLL
    for (int c = 0; c < 3; ++c) {
      HIPCV_UNROLL
      for (int i = 0; i < kPixels / 2; ++i) {
        const int u = c == 0 ? 0 : mix[c].term(1, in.chroma[0].get(i));
        const int v = c == 2 ? 0 : mix[c].term(2, in.chroma[1].get(i));
        chroma_[c].words[i] = (u + v + mix[c].offset + kChromaBias) * kBothLanes;
      }
    }
  }

  HIPCV_DEVICE FullPixels operator()(const Channel& luma) const {
    static_assert(kFactorBits - kSumBits == 7, "with the factor doubled, the shift is a choice of bytes");
    const unsigned start = (kLumaBias << 8) + 128 - 128 * luma_factor_;
    Lanes terms;
    HIPCV_UNROLL
    for (int w = 0; w < Lanes::kWords; ++w) {
      const auto product = [&](unsigned weights) {
        return w % 2 == 0 ? gpu::add_pair_products<0>(start, luma.words[w / 2], weights)
                          : gpu::add_pair_products<1>(start, luma.words[w / 2], weights);
      };
      terms.words[w] = gpu::pick_bytes(product(luma_factor_), product(luma_factor_ << 16), 0x6521);
    }
    const auto channel = [&](int c) {
      constexpr unsigned kLowest = (kLumaBias + kChromaBias) * kBothLanes;
      constexpr unsigned kHighest = kLowest + ((256 << kSumBits) - 1) * kBothLanes;
      Lanes levels;
      HIPCV_UNROLL
      for (int w = 0; w < Lanes::kWords; ++w) {
        const unsigned sums = terms.words[w] + chroma_[c].words[w];
        levels.words[w] =
            (gpu::extreme_halves<false>(gpu::extreme_halves<true>(sums, kLowest), kHighest) - kLowest)
            << (8 - kSumBits);
      }
      return gpu::narrow<std::uint8_t, 1>(levels);
    };
    return {channel(0), channel(1), channel(2), opaque()};
  }

 private:
  using Lanes = Chunk<2 * kPixels>;

  static constexpr unsigned kBothLanes = 0x10001;
  static constexpr int kLumaBias = 10240;    ///< The luma term is within 9,539 of 0
  static constexpr int kChromaBias = 16384;  ///< The chroma terms and offset total -10,000 to 26,000

  unsigned luma_factor_;
  std::array<Lanes, 3> chroma_;
};

/// Converts `Rows` rows at a time, which share a row of chroma and so the chroma terms of each sum.
template <bool Mixes, int Rows>
__global__ void __launch_bounds__(kThreads) subsampled_to_full(const Arguments arguments) {
  const int top = gpu::block_y() * Rows;
  const bool has_lower = Rows == 2 && top + 1 < arguments.recipe.size.height;
  const Channel lower = has_lower ? read<kPixels>(arguments.in.planes[0], top + 1) : Channel();
  const SubsampledPixels in = read_subsampled(arguments.in, top);
  const PairMixer mixer(arguments.recipe.mix, in);
  const auto pixels = [&](const Channel& luma) {
    const auto repeated = [&](int c) { return Channel::shuffle(in.chroma[c], [](int i) { return i / 2; }); };
    return Mixes ? mixer(luma) : FullPixels{luma, repeated(0), repeated(1), opaque()};
  };
  const FullPixels first = pixels(in.luma);
  const FullPixels second = pixels(lower);
  write_full(arguments.out, first, top);
  if (has_lower) write_full(arguments.out, second, top + 1);
}

template <bool Mixes>
__global__ void __launch_bounds__(kThreads) full_to_subsampled(const Arguments arguments) {
  const Recipe& recipe = arguments.recipe;
  const int second = recipe.out.chroma.shift_y;
  const int y = gpu::block_y() << second;
  std::array<std::array<int, kPixels / 2>, 3> sums{};
  SubsampledPixels out;
  HIPCV_KEEP_LOOP
  for (int r = second; r >= 0; --r) {
    const int row = std::min(y + r, recipe.size.height - 1);
    FullPixels v = read_full(arguments.in, row);
    HIPCV_UNROLL
    for (int c = 0; c < 3; ++c) {
      complete_pair(v[c], recipe.size.width);
      HIPCV_UNROLL
      for (int i = 0; i < kPixels; ++i) sums[c][i / 2] += v[c].get(i) * (2 - second);
    }
    out.luma = Mixes ? mixed(recipe.mix[0], v) : v[0];
    if (row != y) write(out.luma, arguments.out.planes[0], row);
  }
  HIPCV_UNROLL
  for (int c = 1; c < 3; ++c) {
    out.chroma[c - 1] = Chunk<kPixels / 2>::of([&](int i) {
      return Mixes ? recipe.mix[c].operator()<2>(sums[0][i], sums[1][i], sums[2][i])
                   : round_shift(sums[c][i], 2);
    });
  }
  write_subsampled(arguments.out, out, y);
}

__global__ void __launch_bounds__(kThreads) subsampled_to_subsampled(const Arguments arguments) {
  const Recipe& recipe = arguments.recipe;
  const int y = gpu::block_y() << recipe.out.chroma.shift_y;
  SubsampledPixels v = read_subsampled(arguments.in, y);
  complete_pair(v.luma, recipe.size.width);
  if (recipe.out.chroma.shift_y != 0 && y + 1 < recipe.size.height) {
    const SubsampledPixels lower = read_subsampled(arguments.in, y + 1);
    write(lower.luma, arguments.out.planes[0], y + 1);
    v.chroma = {gpu::average(v.chroma[0], lower.chroma[0]), gpu::average(v.chroma[1], lower.chroma[1])};
  }
  write_subsampled(arguments.out, v, y);
}

class Converter final : public Kernel {
 public:
  Converter(const Recipe& recipe, const DeviceTables& tables, gpu::Stream& stream)
      : recipe_(recipe), stream_(stream) {
    const Side& out = recipe.out;
    const int channels = out.packing == Packing::packed4 ? 4 : out.packing == Packing::gray ? 1 : 3;
    for (int c = 0; c < channels; ++c) {
      const bool is_planar = out.packing == Packing::planar;
      const std::uint8_t* table = tables[is_planar ? out.planes[c] : 0];
      tables_[c] = table == nullptr || is_planar ? table : table + 256 * c;
    }
  }

  Status run(const Frame& in, const Frame& out) const override {
    const Subsampling chroma = (recipe_.out.chroma.shift_x != 0 ? recipe_.out : recipe_.in).chroma;
    const int rows = chroma.shift_x != 0 ? 1 << chroma.shift_y : 1;
    const gpu::Launch shape{
        recipe_.size, {kThreads * kPixels, rows}, {kThreads, 1}, 1, kThreads * kPixels * 4};
    Arguments arguments{recipe_, image_of(recipe_.in, in), image_of(recipe_.out, out)};
    arguments.out.tables = tables_;
    return gpu::launch(stream_, choose_kernel(), shape, arguments);
  }

 private:
  using Function = void (*)(Arguments);

  static Image image_of(const Side& side, const Frame& frame) {
    return {side, {frame[side.planes[0]], frame[side.planes[1]], frame[side.planes[2]]}};
  }

  Function choose_kernel() const {
    const bool to_subsampled = recipe_.out.chroma.shift_x != 0;
    if (recipe_.in.chroma.shift_x != 0) {
      if (to_subsampled) return subsampled_to_subsampled;
      if (recipe_.in.chroma.shift_y != 0) {
        return recipe_.mixes ? subsampled_to_full<true, 2> : subsampled_to_full<false, 2>;
      }
      return recipe_.mixes ? subsampled_to_full<true, 1> : subsampled_to_full<false, 1>;
    }
    if (to_subsampled) return recipe_.mixes ? full_to_subsampled<true> : full_to_subsampled<false>;
    return recipe_.mixes ? full_to_full<true> : full_to_full<false>;
  }

  Recipe recipe_;
  gpu::Stream& stream_;
  decltype(Image::tables) tables_{};
};

}  // namespace

Planned device_kernel(const Recipe& recipe, const DeviceTables& tables, gpu::Stream& stream) {
  return std::make_unique<Converter>(recipe, tables, stream);
}

}  // namespace hipcv::convert
