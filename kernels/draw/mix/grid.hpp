// Arranges pictures in rows and columns.
#pragma once

#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"

namespace hipcv::mix {

/// Returns a place in the frame for each picture, given its width over its height. The grid has as many
/// columns as make the pictures largest. Its cells are alike, and have `gap` pixels between and round them.
/// Each picture keeps its shape, and the grid and its last row are centred. Places are on even pixels, so an
/// odd gap is one pixel narrower. They are empty if the gaps leave no room.
std::vector<Rect> grid_places(std::span<const double> shapes, Size frame, int gap);

}  // namespace hipcv::mix
