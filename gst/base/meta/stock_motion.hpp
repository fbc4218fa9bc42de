// What other people's elements tell a meta about how they move pixels.
#pragma once

#include <gst/gst.h>

#include "common/geometry/point_map.hpp"

namespace hipcv::gst {

/// From the arguments of a meta's transform function. Nothing if they leave the move in doubt.
std::optional<PointMap> stock_motion(GQuark type, gconstpointer data);

}  // namespace hipcv::gst
