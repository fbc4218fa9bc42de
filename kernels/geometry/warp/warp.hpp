// The sampler behind rotate, warp and remap: each output sample is the input, interpolated at some position.
//
// Integer coordinates are pixel centres. `nearest` takes floor(x + 0.5), and `cubic` has A = -0.75. The
// border rule applies to each tap, so a constant border blends into the edge. A position that is not finite
// gives the border colour under every rule. Positions are exact to 1/1024 pixel up to kFarthest, and larger
// ones are clamped to about that. Each plane is sampled separately, with the layout's chroma siting.
// Colour is weighed by alpha.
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

/// `to_source` maps an output pixel to its position in the input. Its elements must be finite.
Planned plan(const Params& params, const Matrix3& to_source, const Layout& in, const Layout& out,
             const Executor& executor);

/// `map` must have been built for `out`.
Planned plan(const Params& params, const std::shared_ptr<const PositionMap>& map, const Layout& in,
             const Layout& out, const Executor& executor);

/// Returns the matrix that maps input points to output points, with (0, 0) at the frame's corner, as for
/// boxes. `to_source` must have an inverse.
Matrix3 geometry(const Matrix3& to_source);

/// Returns the map that takes the corner pixels of an output to these points, clockwise from the top left.
/// Returns nothing unless they make a convex shape, which may be mirrored.
std::optional<Matrix3> to_corners(Size out, const std::array<Point, 4>& corners);

}  // namespace hipcv::warp
