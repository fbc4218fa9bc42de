// Horizontal taps, rearranged so that SIMD code can use permutes in place of slow gathers.
#pragma once

#include <cstdint>
#include <vector>

#include "common/exec/aligned_buffer.hpp"
#include "kernels/geometry/resample/taps.hpp"

namespace hipcv::resample {

/// The windows that a target's permute instruction selects from: see gather_windows() in common/simd/ops.hpp.
struct WindowShape {
  int lanes = 0;    ///< 16-bit lanes in a window
  int windows = 0;  ///< Windows in a vector
  std::int16_t (*selector)(int lane) = nullptr;
};

/// A vector of 32-bit outputs is a sum of `terms` terms. A term loads windows of the row, permutes two
/// samples into each output's lane, and multiplies them by two weights. Outputs with no tap in the window get
/// zero weights, so one loop serves every filter and ratio. A linear filter needs one term down to half size.
struct ColumnTable {
  int vectors = 0;  ///< Always even
  int terms = 0;
  std::vector<std::int32_t> starts;   ///< For each term, where each window begins
  AlignedBuffer<std::int16_t> lanes;  ///< For each term, a vector of selectors and a vector of weights
};

/// Builds a table whose `starts` are relative to input sample `origin`.
ColumnTable make_column_table(const Taps& taps, int origin, const WindowShape& shape);

/// The taps of the float path, which uses gathers. Tap t of output x is at [t * stride + x] in both arrays.
struct GatherTable {
  int stride = 0;
  int taps = 0;
  AlignedBuffer<std::int32_t> samples;
  AlignedBuffer<float> weights;
};

GatherTable make_gather_table(const Taps& taps, int origin);

}  // namespace hipcv::resample
