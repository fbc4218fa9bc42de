// Follows sub-pixel boxes through a PointMap, and finds the copies of a picture that a border makes.
#pragma once

#include <vector>

#include "common/geometry/point_map.hpp"
#include "common/geometry/rect_f.hpp"
#include "common/image/border.hpp"

namespace hipcv {

/// Like PointMap::follow(), but does not round to whole pixels if the mapping is a matrix.
std::optional<RectF> follow_exactly(const PointMap& motion, const RectF& box);

/// A border that reflects or wraps shows the input several times. Returns a PointMap for each extra copy, or
/// nothing if there are more than `most` or they cannot be computed.
std::optional<std::vector<PointMap>> border_copies(const PointMap& motion, Border border, int most);

}  // namespace hipcv
