// Filter weights along one axis. They include edges, chroma siting and fields, so kernels can ignore those.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resample {

inline constexpr int kWeightBits = 14;
inline constexpr int kCoarseWeightBits = 7;

/// A run of input samples.
struct Span {
  int first = 0;
  int count = 0;
};

/// For each output sample, the input samples that make it, all inside the frame.
struct Taps {
  int step = 1;  ///< The distance between the samples of adjacent taps: 2 vertically if interlaced
  int most = 0;  ///< The largest count, and the stride of the weights
  std::vector<Span> spans;
  std::vector<std::int16_t> weights;  ///< An output's weights sum to 2^kWeightBits, so flat areas stay flat.
  std::vector<float> float_weights;

  /// Rounds the weights to kCoarseWeightBits. They keep their scale and their sum.
  void coarsen();

  /// Returns the range of input samples that outputs [begin, end) read.
  Span reach(int begin, int end) const;

  /// Returns whether the outputs are a plain copy of consecutive input samples.
  bool is_copy() const;

  /// Returns whether each output has at most two taps, and no negative weight.
  bool is_pair() const;
};

/// One component's samples along an axis.
struct Grid {
  int pixels = 0;  ///< The frame's width or height
  int shift = 0;   ///< 1 if subsampled
  bool cosited = false;
};

struct Axis {
  Grid in;
  Grid out;
  Span window;     ///< The range of input pixels to resample
  Span placement;  ///< The range of output pixels that `window` maps to
  bool interlaced = false;
};

/// Returns the taps for the range `outputs` of the output grid's samples.
Taps make_taps(const Axis& axis, Span outputs, ScalingFilter filter, Chroma chroma);

}  // namespace hipcv::resample
