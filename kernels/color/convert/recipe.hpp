// The direct conversions: 8-bit, nearest chroma, from registers to registers. The rest are resampled.
//
// A kernel is a reader, some arithmetic and a writer. Only the arithmetic is a template; the reader and the
// writer are chosen by branches that always go the same way, so the code is their sum and not their product.
#pragma once

#include <array>
#include <cstdint>

#include "common/exec/chain.hpp"

namespace hipcv::convert {

enum class Packing : std::uint8_t { gray, planar, semi_planar, packed3, packed4, packed422 };

/// How one side's components lie in memory.
struct Side {
  Packing packing = Packing::gray;
  std::array<int, 3> planes{};  ///< Of each colour component
  Subsampling chroma;
  bool reversed = false;    ///< Within a pixel, B comes before R, or V before U
  bool color_last = false;  ///< Within a pixel, alpha comes before the colours, or chroma before luma
};

inline constexpr int kFactorBits = 13;
inline constexpr int kSumBits = 6;

/// One output component. Each product is rounded by itself, which lets SIMD stay in 16-bit lanes.
struct MixRow {
  std::array<int, 3> factors{};
  int offset = 0;  ///< The result at (128, 128, 128), with the final rounding

  /// A product, for a sample that is the sum of 2^`Log2Count` pixels.
  template <int Log2Count = 0>
  constexpr int term(int component, int sample) const {
    return round_shift((sample - (128 << Log2Count)) * factors[component],
                       kFactorBits - kSumBits + Log2Count);
  }

  template <int Log2Count = 0>
  constexpr int operator()(int a, int b, int c) const {
    return finish(term<Log2Count>(0, a) + term<Log2Count>(1, b) + term<Log2Count>(2, c) + offset);
  }

  static constexpr int finish(int sum) { return clamped(sum, 0, (256 << kSumBits) - 1) >> kSumBits; }
};

/// Between two subsampled formats nothing is mixed. From a subsampled one, only to RGB or grey: every row
/// then has the same luma factor, the first has no U and the last no V.
struct Recipe {
  Size size;
  Side in;
  Side out;
  bool keeps_alpha = false;
  bool mixes = false;
  std::array<MixRow, 3> mix;
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const Layout& in, const Layout& out)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::convert
