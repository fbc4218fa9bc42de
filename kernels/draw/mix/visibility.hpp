// Works out which parts of a frame each picture of a mix must draw.
#pragma once

#include <span>
#include <vector>

#include "common/image/frame.hpp"

namespace hipcv::mix {

/// Returns the pixels of every chroma sample in the frame that `area` touches.
Rect aligned_outward(const Rect& area, const Layout& layout);

/// Returns the pixels of every chroma sample in the frame that `area` wholly covers.
Rect aligned_inward(const Rect& area, const Layout& layout);

/// Returns rectangles that do not overlap, and hold all of `area` that none of `covers` hides. They are
/// exactly that part, unless it would take more than about `most` rectangles.
std::vector<Rect> uncovered(const Rect& area, std::span<const Rect> covers, std::size_t most);

Rect bounds_of(std::span<const Rect> areas);

}  // namespace hipcv::mix
