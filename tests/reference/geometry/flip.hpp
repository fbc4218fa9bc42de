#pragma once

#include <string>

#include "tests/reference/picture.hpp"

namespace reference {

/// `direction` is a GstVideoOrientationMethod's nick.
Picture flip(const Video& to, const Picture& picture, const std::string& direction);

}  // namespace reference
