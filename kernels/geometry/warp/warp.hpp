// The sampler behind rotate, warp and remap: each output sample is the input, interpolated at some position.
//
// Here whole coordinates are pixel centres. `nearest` takes floor(x + 0.5), and `cubic` has A = -0.75. The
// border rule applies to each tap, so a constant border blends into the edge. A position that is not finite
// gives the border colour under every rule. Positions are exact to 1/1024 pixel up to kFarthest, and held
// near there beyond it. Each plane is sampled by itself. Chroma is read from, and written to, where the
// layout says that it is sited.
#pragma once

#include <cstdint>
#include <memory>

#include "common/exec/kernel.hpp"
#include "common/image/border.hpp"

namespace hipcv::warp {

inline constexpr FormatList kFormats = kPlanewiseFormats;
inline constexpr int kFarthest = 65000;

enum class Interpolation : std::uint8_t { nearest, linear, cubic };

struct Params : BorderParams {
  Interpolation interpolation = Interpolation::linear;
};

class PositionMap;

/// `to_source` takes an output pixel to its position in the input. It is finite.
Planned plan(const Params& params, const Matrix3& to_source, const Layout& in, const Layout& out,
             const Executor& executor);

/// The map was built for `out`.
Planned plan(const Params& params, std::shared_ptr<const PositionMap> map, const Layout& in,
             const Layout& out, const Executor& executor);

/// Where a point of the input goes, with (0, 0) the frame's corner, as boxes have it. `to_source` has an
/// inverse.
Matrix3 geometry(const Matrix3& to_source);

/// The map that takes the corner pixels of an output to these points, clockwise from the top left.
/// Nothing unless they make a convex shape, which may be mirrored.
std::optional<Matrix3> to_corners(Size out, const std::array<Point, 4>& corners);

}  // namespace hipcv::warp
