// Samples one output pixel on the GPU, as in recipe.hpp. A pixel is packed in one word, first byte lowest.
#pragma once

#include "common/gpu/chunk.hpp"
#include "kernels/geometry/warp/recipe.hpp"

namespace hipcv::warp {

template <class Pixel, int Taps>
class PixelSampler {
 public:
  /// `inner` is from inner_taps().
  HIPCV_DEVICE PixelSampler(const Plane& plane, const Sampling& sampling, Size inner)
      : plane_(plane), sampling_(sampling), inner_(inner) {}

  /// Returns how many columns and rows can be the first tap of an "inner" position, which needs no border
  /// handling. There are none if runs are read as words and the stride is not a multiple of 4.
  static Size inner_taps(const View& from) {
    if (!offsets_fit(from) || (kReadsWords && from.row_stride % 4 != 0)) return {};
    return {std::max(from.width - Taps + 1 - 2 * kMargin, 0), std::max(from.height - Taps + 1, 0)};
  }

  HIPCV_DEVICE bool is_inner(Position position) const {
    return static_cast<unsigned>(first_tap(position.x) - kMargin) < static_cast<unsigned>(inner_.width) &&
           static_cast<unsigned>(first_tap(position.y)) < static_cast<unsigned>(inner_.height);
  }

  /// Samples at a position that is_inner(), with no border test.
  HIPCV_DEVICE std::uint32_t inner(Position position) const {
    const int stride = static_cast<int>(plane_.from.row_stride);
    const int offset = first_tap(position.y) * stride + first_tap(position.x) * Pixel::kBytes;
    std::array<Run, Taps> runs;
    if constexpr (kReadsWords) {
      const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(plane_.from.data) % 4);
      const std::uint8_t* first_word = plane_.from.data - skew + ((offset + skew) & ~3);
      HIPCV_UNROLL
      for (int r = 0; r < Taps; ++r) runs[r] = read_run(first_word + r * stride, (offset + skew) & 3);
    } else {
      HIPCV_UNROLL
      for (int r = 0; r < Taps; ++r) {
        const std::uint8_t* first = plane_.from.data + offset + r * stride;
        runs[r].words[0] = kRunBytes == 1 ? first[0] : first[0] + first[1] * 256;
      }
    }
    return blend(runs, position);
  }

  HIPCV_DEVICE std::uint32_t anywhere(Position position) const {
    const View& from = plane_.from;
    const int left = first_tap(position.x);
    const int top = first_tap(position.y);
    const bool beyond = left <= -Taps || top <= -Taps || left >= from.width || top >= from.height;
    if (position.x == kInvalidPosition || (beyond && sampling_.border == Border::constant)) {
      return plane_.color;
    }
    std::array<int, Taps> columns;
    HIPCV_UNROLL
    for (int t = 0; t < Taps; ++t) columns[t] = border_index(left + t, from.width, sampling_.border);
    std::array<Run, Taps> runs;
    HIPCV_UNROLL
    for (int r = 0; r < Taps; ++r) {
      const int row = border_index(top + r, from.height, sampling_.border);
      HIPCV_UNROLL
      for (int i = 0; i < kRunBytes; ++i) {
        const int column = columns[i / Pixel::kBytes];
        const int byte = i % Pixel::kBytes;
        runs[r].set(i, (row | column) < 0 ? static_cast<int>(plane_.color >> 8 * byte)
                                          : from.row(row)[column * Pixel::kBytes + byte]);
      }
    }
    return blend(runs, position);
  }

 private:
  using Sample = typename Pixel::Sample;
  static constexpr int kRunBytes = Taps * Pixel::kBytes;
  using Run = gpu::Chunk<round_up(kRunBytes, 4)>;

  /// A run of more than two bytes takes fewer loads if it is read as the aligned words that hold it.
  static constexpr bool kReadsWords = kRunBytes > 2;

  /// The pixels at each side that do not count as inner, so that word loads never leave the row.
  static constexpr int kMargin = kReadsWords ? divide_up(3, Pixel::kBytes) : 0;

  static HIPCV_DEVICE int first_tap(int position) {
    return Taps == 1 ? (position + kToFirstTap<1>) >> kFractionBits
                     : (position >> kFractionBits) + kToFirstTap<Taps> / kOne;
  }

  static HIPCV_DEVICE Run read_run(const std::uint8_t* first_word, int skew) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(first_word);
    Run run;
    std::uint32_t low = words[0];
    HIPCV_UNROLL
    for (int w = 0; w < Run::kWords; ++w) {
      const std::uint32_t high = w + 1 < Run::kWords || skew + kRunBytes > 4 * Run::kWords ? words[w + 1] : 0;
      run.words[w] = static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> 8 * skew);
      low = high;
    }
    return run;
  }

  using Sums = std::array<int, Pixel::kChannels>;

  /// Adds a run's taps to `sums`, two at a time. Cubic weights are signed, so the bytes are made signed too.
  static HIPCV_DEVICE void add_bytes(Sums& sums, const Run& run, const int* weights) {
    using Word = std::conditional_t<Taps == 4, int, unsigned>;
    constexpr int kPairs = Pixel::kChannels * Taps / 2;
    HIPCV_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) {
      const auto byte = [&](int i) {
        const int own = std::min(pair / 2 * 2 + i / 2, kPairs - 1);
        return (own / Pixel::kChannels * 2 + i % 2) * Pixel::kChannels + own % Pixel::kChannels;
      };
      const std::uint32_t pairs =
          Pixel::kChannels == 1 ? run.words[0] : gpu::Chunk<4>::shuffle(run, byte).words[0];
      const auto bytes = static_cast<Word>(Taps == 4 ? pairs ^ 0x80808080U : pairs);
      const int tap = pair / Pixel::kChannels * 2;
      const auto both = static_cast<Word>(gpu::pick_bytes(weights[tap], weights[tap + 1], 0x5410));
      const auto sum = static_cast<Word>(sums[pair % Pixel::kChannels]);
      sums[pair % Pixel::kChannels] =
          static_cast<int>(pair % 2 == 0 ? gpu::add_pair_products<0>(sum, bytes, both)
                                         : gpu::add_pair_products<1>(sum, bytes, both));
    }
  }

  HIPCV_DEVICE std::uint32_t blend(const std::array<Run, Taps>& runs, Position position) const {
    constexpr bool kBytes = sizeof(Sample) == 1;
    if constexpr (kBytes && Taps == 1) return runs[0].words[0];
    const int padding = kBytes ? 0 : sampling_.low_padding;
    std::array<int, Taps * Taps> weights{kOne};
    if constexpr (Taps > 1) weights = weights_at<Taps>(position);
    Sums sums;
    HIPCV_UNROLL
    for (int& sum : sums) {
      sum = Taps == 1 ? 0 : (kOne << padding) / 2 + (kBytes && Taps == 4 ? 128 * kOne : 0);
    }
    if constexpr (kBytes) {
      HIPCV_UNROLL
      for (int r = 0; r < Taps; ++r) add_bytes(sums, runs[r], &weights[r * Taps]);
    } else {
      HIPCV_UNROLL
      for (int i = 0; i < Taps * Taps * Pixel::kChannels; ++i) {
        const int tap = i / Pixel::kChannels;
        sums[i % Pixel::kChannels] +=
            runs[tap / Taps].template get<Sample>(i % (Taps * Pixel::kChannels)) * weights[tap];
      }
    }
    gpu::Chunk<4> pixel;
    HIPCV_UNROLL
    for (int c = 0; c < Pixel::kChannels; ++c) {
      int value = sums[c] >> (kFractionBits + padding);
      if (Taps == 4 || !kBytes) value = clamped(value, 0, kBytes ? 255 : sampling_.max_value);
      pixel.words[0] += static_cast<std::uint32_t>(value) << (padding + 8 * c * sizeof(Sample));
    }
    return pixel.words[0];
  }

  const Plane& plane_;
  Sampling sampling_;
  Size inner_;
};

}  // namespace hipcv::warp
