// The GstAnalytics half of regions.hpp. A build without GstAnalytics can only notice that a frame has some.
#pragma once

#include <span>

#include "gst/base/detections/region.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst::analytics {

bool is_relation_meta(GType api);
bool has_detections(GstBuffer* buffer);

/// Returns a warning if the frame has GstAnalytics results that this build cannot read, or else nothing.
std::string why_unreadable(GstBuffer* buffer);

Regions detections_of(GstBuffer* buffer);
std::optional<double> confidence_of(const Region& region);
std::optional<std::int64_t> track_of(const Region& region);

// An entry that is related only to dropped detections goes with them. Entries that stay keep their relations,
// and are numbered afresh. The result has the new `entry` of each region that stays and has one.
std::vector<guint> copy(std::span<const Region> regions, GstBuffer* from, GstBuffer* to,
                        const PointMap& motion);
std::vector<guint> prune(std::span<const Region> regions, GstBuffer* buffer);

}  // namespace hipcv::gst::analytics
