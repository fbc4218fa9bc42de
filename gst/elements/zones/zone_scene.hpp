// What hipcvzones draws.
#pragma once

#include "kernels/analysis/zones/counter.hpp"
#include "kernels/draw/boxes/boxes.hpp"

namespace hipcv::gst {

/// Returns each zone's outline, and a note of its name and counts.
boxes::Scene scene_of_zones(const zones::Counter& counter, Argb color, double thickness);

}  // namespace hipcv::gst
