// Runs the stages of a chain a strip of rows at a time.
//
// The last stage pulls the rows that it needs from the stages before it, so no other row is computed. Each
// thread keeps a few rows of each stage's output. The next stage sees them through a view of the full height
// whose origin is shifted, so it addresses rows as it would in a whole frame.
#pragma once

#include <span>

#include "common/exec/driver.hpp"

namespace hipcv {

/// One step of a chain. It has either a stage or a kernel.
struct Link {
  static constexpr int kNone = -1;
  using Inputs = std::array<int, 2>;

  SharedStage stage{};
  SharedKernel kernel{};
  Inputs inputs{0, kNone};       ///< These are the indexes of earlier links.
  std::optional<Frame> shape{};  ///< This is the output's shape. With none, it has that of the input.

  // The chain sets the rest for each run.
  Frame output{};         ///< Only its shape counts, unless it is whole.
  bool is_whole = false;  ///< All rows of the output exist at once.
  int overlap = 0;        ///< Neighbouring strips share about this many rows of the output.
  int readers = 0;        ///< This many links read the output.
  int reader = 0;         ///< This is the index of one of them.
  int needed_until = 0;   ///< This is the index of the last whole link that needs the output.

  /// Returns the link's input, where `output_of(index)` gives the output of another link.
  template <class OutputOf>
  Frame gather(const OutputOf& output_of) const {
    Frame frame = output_of(inputs[0]);
    if (inputs[1] != kNone) frame[1] = output_of(inputs[1])[0];
    return frame;
  }
};

/// Fills the whole output of `links[last]`. The whole outputs of earlier links must have been filled.
void run_in_strips(std::span<const Link> links, int last, const Driver& driver);

/// Returns a stage that runs all the links in strips. Only the first and the last may be whole.
SharedStage strip_stage(std::span<const Link> links, const Executor& executor);

}  // namespace hipcv
