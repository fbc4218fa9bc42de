// GstAnalytics segmentation masks. GStreamer can shift and scale one, but gives up on any other move.
#pragma once

#include <gst/analytics/analytics.h>

#include "common/geometry/point_map.hpp"

namespace hipcv::gst::analytics {

/// Never before GStreamer 1.26, which brought them.
bool is_mask(GstAnalyticsMtd entry);

/// Adds the mask to `to`, moved with the pixels. Nothing if none of it arrives.
std::optional<GstAnalyticsMtd> add_moved_mask(GstAnalyticsMtd mask, const PointMap& motion,
                                              GstAnalyticsRelationMeta* to);

}  // namespace hipcv::gst::analytics
