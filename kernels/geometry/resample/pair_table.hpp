// For 8-bit input with at most two taps each way. The taps' bytes are picked straight from the input's two
// rows, so nothing is blended that no output needs, and no row of intermediates is written.
#pragma once

#include <cstdint>
#include <vector>

#include "common/exec/aligned_buffer.hpp"
#include "kernels/geometry/resample/taps.hpp"

namespace hipcv::resample {

/// What a target's byte shuffle can reach: see pick_bytes() in pairs-inl.h.
struct ByteWindows {
  int bytes = 0;  ///< In a window
  int count = 0;  ///< In a vector
};

/// Each 16 bytes of a vector hold the first taps of eight outputs, and then their second taps. They are
/// picked in `terms` turns, each from its own windows of the row.
struct PairTable {
  static constexpr std::uint8_t kNotNow = 0x80;  ///< The selector of a byte that another term picks

  int vectors = 0;  ///< Always even
  int terms = 0;
  Span bytes;                        ///< Of the row: all that its windows cover
  std::vector<std::int32_t> starts;  ///< For each term, where each window begins
  AlignedBuffer<std::uint8_t>
      lanes;  ///< For each vector: each term's selectors, then the second taps' weights
};

/// As the kernels take a weight: negated, since twice the largest fits 16 bits only then.
constexpr std::int16_t pair_weight(int first_weight) {
  return static_cast<std::int16_t>(2 * (first_weight - (1 << kWeightBits)));
}

struct PairRow {
  int channels = 1;
  int bytes = 0;  ///< At least a window
  /// If so, the outputs are every sample in turn. Otherwise they are the first channel's, and each window
  /// also holds the rest of its pixels.
  bool interleaves = false;
};

/// Taps::is_pair() must hold.
PairTable make_pair_table(const Taps& taps, const PairRow& row, ByteWindows windows);

/// The two input rows that make one output row.
struct RowPair {
  const std::uint8_t* upper;
  const std::uint8_t* lower;
  std::int16_t weight;     ///< pair_weight()
  std::ptrdiff_t advance;  ///< From these to about those of the next output row

  RowPair(const View& plane, const Taps& rows, int y);
};

}  // namespace hipcv::resample
