// The direct conversions: 8-bit, with nearest chroma and no intermediate buffer. The resampler does the rest.
//
// A kernel is a reader, some arithmetic and a writer. Only the arithmetic is a template. Predictable branches
// choose the reader and the writer, so code size grows with the sum of their counts and not their product.
#pragma once

#include <array>
#include <cstdint>

#include "common/exec/chain.hpp"
#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::convert {

enum class Packing : std::uint8_t { gray, planar, semi_planar, packed3, packed4, packed422 };

/// The memory layout of the input's or the output's components.
struct Side {
  Packing packing = Packing::gray;
  std::array<int, 3> planes{};  ///< The plane of each colour component
  Subsampling chroma;
  bool reversed = false;    ///< Within a pixel, B comes before R, or V before U
  bool color_last = false;  ///< Within a pixel, alpha comes before the colours, or chroma before luma
};

inline constexpr int kFactorBits = 13;
inline constexpr int kSumBits = 6;

/// One row of the fixed-point colour matrix. Each product is rounded separately, so SIMD lanes stay 16-bit.
struct MixRow {
  std::array<int, 3> factors{};
  int offset = 0;  ///< The result for (128, 128, 128), plus the half that rounds the final sum

  /// Returns one component's product, where `sample` is the sum of 2^`Log2Count` pixels.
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

/// `mixes` means that the colour matrix is applied. It never is between two subsampled formats, and from a
/// subsampled format only to RGB or grey. Every row then has the same luma factor, the first row has no U
/// term, and the last has no V term.
struct Recipe {
  Size size;
  Side in;
  Side out;
  bool keeps_alpha = false;
  bool mixes = false;
  std::array<MixRow, 3> mix;
};

/// Returns null if the conversion is not a direct one. The formats must be ones that the resampler takes.
Planned plan_direct(resample::Chroma chroma, const Layout& in, const Layout& out, const Executor& executor);

/// Changes a recipe so that it makes only the `wanted` samples, and returns the input samples that it then
/// reads. Chroma stays subsampled along an axis only if the pixels that share it are still side by side.
/// Returns nothing if the output's own chroma would change.
std::optional<SampleMap> narrow_recipe(Recipe& recipe, const SampleMap& wanted, const Layout& in,
                                       const Layout& out);

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const Layout& in, const Layout& out)> host_stage;

/// Only an output with no subsampling can have `tables`.
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const DeviceTables& tables,
                                           gpu::Stream& stream);

/// Converts the samples that `map` chooses. The input is planar or semi-planar YUV, and the output packed
/// RGB.
HIPCV_DEVICE_FACTORY Planned gathering_kernel(const Recipe& recipe, const SampleMap& map,
                                              const DeviceTables& tables, gpu::Stream& stream);

}  // namespace hipcv::convert
