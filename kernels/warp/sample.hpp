// One output pixel on the GPU, as recipe.hpp defines it. A pixel is one word, its first byte lowest.
#pragma once

#include "common/gpu/chunk.hpp"
#include "kernels/warp/recipe.hpp"

namespace hipcv::warp {

template <class Pixel, int Taps>
class PixelSampler {
 public:
  /// `inner` is from inner_taps().
  HIPCV_DEVICE PixelSampler(const Plane& plane, const Sampling& sampling, Size inner)
      : plane_(plane), sampling_(sampling), inner_(inner) {}

  /// How many first taps are inner ones, across and down.
  static Size inner_taps(const View& from) {
    if (!offsets_fit(from)) return {};
    return {std::max(from.width - Taps + 1 - 2 * kMargin, 0), std::max(from.height - Taps + 1, 0)};
  }

  HIPCV_DEVICE bool is_inner(Position position) const {
    return static_cast<unsigned>(first_tap(position.x) - kMargin) < static_cast<unsigned>(inner_.width) &&
           static_cast<unsigned>(first_tap(position.y)) < static_cast<unsigned>(inner_.height);
  }

  /// Reads each row of taps as whole aligned words, with no border test.
  HIPCV_DEVICE std::uint32_t inner(Position position) const {
    const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(plane_.from.data) % 4);
    const auto* words = reinterpret_cast<const std::uint32_t*>(plane_.from.data - skew);
    const int stride = static_cast<int>(plane_.from.row_stride);
    const int first = first_tap(position.y) * stride + first_tap(position.x) * Pixel::kBytes + skew;
    std::array<Run, Taps> runs;
    HIPCV_UNROLL
    for (int r = 0; r < Taps; ++r) runs[r] = read_run(words, first + r * stride);
    return blend(runs, position);
  }

  HIPCV_DEVICE std::uint32_t anywhere(Position position) const {
    const View& from = plane_.from;
    const int left = first_tap(position.x);
    const int top = first_tap(position.y);
    const bool beyond = left <= -Taps || top <= -Taps || left >= from.width || top >= from.height;
    if (position.x == kNowhere || (beyond && sampling_.border == Border::constant)) return plane_.color;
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

  /// Pixels at each side that are not inner ones, so that whole words never reach outside a row.
  static constexpr int kMargin = divide_up(3, Pixel::kBytes);

  static HIPCV_DEVICE int first_tap(int position) {
    return Taps == 1 ? (position + kToFirstTap<1>) >> kFractionBits
                     : (position >> kFractionBits) + kToFirstTap<Taps> / kOne;
  }

  static HIPCV_DEVICE Run read_run(const std::uint32_t* words, int offset) {
    const std::uint32_t* first = words + (offset >> 2);
    const int skew = offset & 3;
    Run run;
    std::uint32_t low = first[0];
    HIPCV_UNROLL
    for (int w = 0; w < Run::kWords; ++w) {
      const std::uint32_t high = w + 1 < Run::kWords || skew + kRunBytes > 4 * Run::kWords ? first[w + 1] : 0;
      run.words[w] = static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> (8 * offset & 31));
      low = high;
    }
    return run;
  }

  HIPCV_DEVICE std::uint32_t blend(const std::array<Run, Taps>& runs, Position position) const {
    const int padding = sizeof(Sample) == 1 ? 0 : sampling_.low_padding;
    std::array<int, Taps * Taps> weights{kOne};
    if constexpr (Taps > 1) weights = weights_at<Taps>(position);
    if (Taps == 1 && sizeof(Sample) == 1) return runs[0].words[0];
    gpu::Chunk<4> pixel;
    HIPCV_UNROLL
    for (int c = 0; c < Pixel::kChannels; ++c) {
      int sum = Taps == 1 ? 0 : (kOne << padding) / 2;
      HIPCV_UNROLL
      for (int i = 0; i < Taps * Taps; ++i) {
        sum += runs[i / Taps].template get<Sample>(i % Taps * Pixel::kChannels + c) * weights[i];
      }
      int value = sum >> (kFractionBits + padding);
      if (Taps == 4 || sizeof(Sample) == 2) {
        value = clamped(value, 0, sizeof(Sample) == 1 ? 255 : sampling_.max_value);
      }
      pixel.set<Sample>(c, value << padding);
    }
    return pixel.words[0];
  }

  const Plane& plane_;
  Sampling sampling_;
  Size inner_;
};

}  // namespace hipcv::warp
