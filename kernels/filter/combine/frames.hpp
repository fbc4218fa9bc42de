// Combines the samples at the same position in two frames of one size. Alpha is copied from the first frame.
//
// Bitwise operations, min and max take samples as they are stored. The other operations measure samples from
// black, and saturate at the stream's white. On YUV, add and subtract also apply to chroma, measured from its
// neutral value, as they would in RGB. The other arithmetic operations give grey.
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
  /// The serial changes whenever the frame does, so that a frame that is used again is converted only once.
  std::uint64_t serial = 0;
};

/// The kernel converts the second frame to the format and size of the first, if they differ.
PlannedWith<const SecondFrame&> plan(FrameOperation operation, const Layout& first, const Layout& second,
                                     const Executor& executor);

}  // namespace hipcv::combine
