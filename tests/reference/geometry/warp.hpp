// Crops, borders and warps, a sample at a time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "tests/reference/border.hpp"
#include "tests/reference/picture.hpp"

namespace reference {

/// The picture of `to`, whose top-left pixel is at `x`, `y` of `from`.
Picture window(const Video& from, const Video& to, const Picture& picture, int x, int y,
               const Outside& outside);

/// From an output pixel's centre to a position in the input.
using Look = std::function<std::array<double, 2>(double x, double y)>;

Look through_matrix(const std::array<double, 9>& m);

/// `filter` is "nearest", "linear" or "cubic". The result is clipped, but not rounded.
Picture warp(const Video& from, const Video& to, const Picture& picture, const Look& look,
             const std::string& filter, const Outside& outside);

}  // namespace reference
