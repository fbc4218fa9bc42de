// The host's path for a coarse recipe (see Recipe::is_coarse). Both filters multiply bytes by bytes, two taps
// at a time, and add the products in 16-bit lanes.
#pragma once

#include "common/exec/aligned_buffer.hpp"
#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {

/// This many output rows are filtered horizontally at once, which shares the cost of reading the table.
inline constexpr int kCoarseRows = 4;
inline constexpr int kBlockBytes = 16;

/// Two taps, whose weights are the bytes of `weights`. Their products fit 16 bits together.
struct TapPair {
  int first = 0;
  int second = 0;
  std::int16_t weights = 0;
};

/// A vector of 16-bit outputs is a sum of `terms` terms. A term loads each of its blocks from the row,
/// shuffles two samples into each output's lane, and multiplies them by two weights.
struct BytePairTable {
  int terms = 0;
  std::vector<std::int32_t> starts;   ///< For each term, where each block begins
  AlignedBuffer<std::uint8_t> lanes;  ///< For each term, a vector of selectors and a vector of weights
};

struct CoarseSteps {
  int vector_bytes;

  /// Filters down the columns of a plane. It may write up to a vector past the end of `to`. `upcoming` are
  /// the rows to prefetch.
  void (*blend)(const View& plane, std::span<const TapPair> taps, Rows upcoming, std::uint8_t* to);

  /// Filters along kCoarseRows rows, `pitch` bytes apart, and writes these rows of `to` from the first of
  /// them.
  void (*filter)(const BytePairTable& table, const std::uint8_t* from, int pitch, const View& to, Rows rows);
};

inline simd::Dispatch<CoarseSteps()> coarse_steps;

OwnedStage coarse_stage(const Recipe& recipe, simd::Target target);

}  // namespace hipcv::resample
