// GstVideoOverlayCompositionMeta, which older GStreamers cannot move at all.
#pragma once

#include <gst/video/video.h>

#include "common/geometry/point_map.hpp"

namespace hipcv::gst {

/// Gives `output` the overlay, so that blending it there looks as blending it before the move would have.
void move_overlay(const GstVideoOverlayCompositionMeta& meta, GstBuffer* output, const PointMap& motion);

}  // namespace hipcv::gst
