// Operations on two pictures. Results are not rounded.
#pragma once

#include <string>

#include "tests/reference/picture.hpp"

namespace reference {

Picture combine(const Video& video, const Picture& a, const Picture& b, const std::string& operation);

/// `over` has the background's colours, and every channel at full size. `opacity` is from 0 to 1.
Picture composite(const Video& video, const Picture& below, const Picture& over, const Channel& opacity,
                  int left, int top);

/// The same, for colours that were multiplied by `alpha`. `fade`, from 0 to 1, scales both. Results are
/// clipped.
Picture composite_premultiplied(const Video& video, const Picture& below, const Picture& over,
                                const Channel& alpha, const Channel& fade, int left, int top);

}  // namespace reference
