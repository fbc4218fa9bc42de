// Horizontal taps rearranged for vectors, which have no fast gather.
#pragma once

#include <cstdint>
#include <vector>

#include "common/exec/aligned_buffer.hpp"
#include "kernels/geometry/resample/taps.hpp"

namespace hipcv::resample {

/// What a target's permute instruction can reach: see gather_windows() in common/simd/ops.hpp.
struct WindowShape {
  int lanes = 0;    ///< 16-bit lanes in a window
  int windows = 0;  ///< In a vector
  std::int16_t (*selector)(int lane) = nullptr;
};

/// A vector of 32-bit outputs is a sum of `terms` terms. A term loads windows of the row, permutes two
/// samples under each output, and multiplies them by two weights. Outputs with no tap in the window get zero
/// weights, so any filter and any ratio is the same loop. Linear, down to half size, is one term.
struct ColumnTable {
  int vectors = 0;  ///< Always even
  int terms = 0;
  std::vector<std::int32_t> starts;   ///< For each term, where each window begins
  AlignedBuffer<std::int16_t> lanes;  ///< For each term, a vector of selectors and a vector of weights
};

/// Starts count from input sample `origin`.
ColumnTable make_column_table(const Taps& taps, int origin, const WindowShape& shape);

/// For floats, which do gather: tap t of output x is at [t * stride + x] in both.
struct GatherTable {
  int stride = 0;
  int taps = 0;
  AlignedBuffer<std::int32_t> samples;
  AlignedBuffer<float> weights;
};

GatherTable make_gather_table(const Taps& taps, int origin);

}  // namespace hipcv::resample
