// Makes each sample from those at the same place in two frames of one size. Alpha is the first's.
//
// Bitwise operations, min and max take samples as they are stored. The rest count from black, and saturate at
// the stream's white. On YUV, add and subtract also move chroma about its middle, as they would in RGB, and
// the other results are grey.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::combine {

enum class FrameOperation : std::uint8_t {
  bits_and,
  bits_or,
  bits_xor,
  add,
  subtract,
  absdiff,
  multiply,
  min,
  max,
  magnitude,
  modulate,  ///< The product, with white as 1
};

struct SecondFrame {
  Frame frame;
  std::uint64_t serial =
      0;  ///< It changes whenever the frame does. A frame that is used again is converted once.
};

/// The second frame is converted to the first's format and size, if it has others.
PlannedWith<const SecondFrame&> plan(FrameOperation operation, const Layout& first, const Layout& second,
                                     const Executor& executor);

}  // namespace hipcv::combine
