// A fast path for 8-bit input with at most two taps on each axis. The taps' bytes are shuffled straight from
// two input rows, so only samples that an output needs are blended, and no intermediate row is written.
#pragma once

#include <cstdint>
#include <vector>

#include "common/exec/aligned_buffer.hpp"
#include "common/simd/byte_windows.hpp"
#include "kernels/geometry/resample/taps.hpp"

namespace hipcv::resample {

/// Each 16 bytes of a vector hold the first taps of eight outputs, and then their second taps. The vector is
/// assembled by one or more shuffles, called terms, each of which reads its own windows of the row.
struct PairTable {
  int vectors = 0;  ///< Always even
  int terms = 0;
  Span bytes;                        ///< The range of the input row that all the windows cover
  std::vector<std::int32_t> starts;  ///< For each term, where each window begins
  /// For each vector, the selectors of each term, followed by the weights of the second taps.
  AlignedBuffer<std::uint8_t> lanes;
};

/// Returns the second tap's weight times -2. It is negated because 2^15 does not fit 16 signed bits.
constexpr std::int16_t pair_weight(int first_weight) {
  return static_cast<std::int16_t>(2 * (first_weight - (1 << kWeightBits)));
}

struct PairRow {
  int channels = 1;
  int bytes = 0;  ///< The row's length, which must be at least one window
  /// If true, the table's outputs are all the samples in memory order. Otherwise they are only those of the
  /// first channel, and each window also covers the other channels of its pixels.
  bool interleaves = false;
};

/// Taps::is_pair() must hold.
PairTable make_pair_table(const Taps& taps, const PairRow& row, simd::ByteWindows windows);

/// The two input rows that make one output row.
struct RowPair {
  const std::uint8_t* upper;
  const std::uint8_t* lower;
  std::int16_t weight;     ///< From pair_weight()
  std::ptrdiff_t advance;  ///< The approximate byte offset to the next output row's inputs, for prefetching

  RowPair(const View& plane, const Taps& rows, int y);
};

}  // namespace hipcv::resample
