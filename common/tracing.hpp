// Follows sub-pixel boxes through a Motion, and finds the copies of a picture that a border makes.
#pragma once

#include <vector>

#include "common/border.hpp"
#include "common/motion.hpp"
#include "common/rect_f.hpp"

namespace hipcv {

/// As Motion::follow(), but with no rounding where a matrix describes the move.
std::optional<RectF> follow_exactly(const Motion& motion, const RectF& box);

/// A border that reflects or wraps shows the input several times. This gives a motion for each further copy,
/// or nothing if there are more than `most` or they cannot be worked out.
std::optional<std::vector<Motion>> border_copies(const Motion& motion, Border border, int most);

}  // namespace hipcv
