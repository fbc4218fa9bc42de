// The check that a peer did the same work as ours.
#pragma once

#include <string>
#include <vector>

namespace bench {

/// An output's samples, in 8-bit levels.
using Levels = std::vector<float>;

struct Agreement {
  double mean_difference = 0;  ///< In levels
  std::string fault;           ///< Empty if the peer passes
};

/// A peer passes if its output is close to ours, and much closer than doing nothing would be. Doing nothing
/// gives zeros, or `input`, which is ignored unless it is as large as the output.
Agreement compare_outputs(const Levels& ours, const Levels& theirs, const Levels& input);

}  // namespace bench
