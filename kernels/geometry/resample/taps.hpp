// Filter weights along one axis. Edges, chroma siting and fields are folded in here, so kernels know none.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resample {

inline constexpr int kWeightBits = 14;

/// A run of input samples.
struct Span {
  int first = 0;
  int count = 0;
};

/// For each output sample, the input samples that make it, all inside the frame.
struct Taps {
  int step = 1;  ///< From one tap's sample to the next: 2 down a field
  int most = 0;  ///< The largest count, and the stride of the weights
  std::vector<Span> spans;
  std::vector<std::int16_t> weights;  ///< They sum to exactly 2^kWeightBits, so that flat areas stay flat
  std::vector<float> float_weights;

  /// The input samples that outputs [begin, end) read between them.
  Span reach(int begin, int end) const;

  /// Whether the outputs are just a run of the input.
  bool is_copy() const;

  /// Whether each output lies between at most two samples.
  bool is_pair() const;
};

/// One component's samples along an axis.
struct Grid {
  int pixels = 0;  ///< The frame's side
  int shift = 0;   ///< 1 if subsampled
  bool cosited = false;
};

struct Axis {
  Grid in;
  Grid out;
  Span window;     ///< The input pixels that count
  Span placement;  ///< The output pixels that those cover
  bool interlaced = false;
};

/// The taps of the samples `outputs` of the output grid.
Taps make_taps(const Axis& axis, Span outputs, ScalingFilter filter, Chroma chroma);

}  // namespace hipcv::resample
