// The GstAnalytics half of regions.hpp. A build without GstAnalytics can only notice that a frame has some.
#pragma once

#include <span>

#include "common/detections/details.hpp"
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

// These repeat in GstAnalytics what a region meta says, as far as this build has the types and the frame has
// room. Each gives the region an object detection entry first, if it has none.

/// Returns whether the region now has an entry.
bool ensure_entry(Region& region, GstBuffer* buffer);
void set_track(Region& region, GstBuffer* buffer, std::int64_t track);
void set_mask(Region& region, GstBuffer* buffer, const Mask& mask);

/// Gives the region a classification, in place of the one that stands for `replaced`, which may be null.
void set_class(Region& region, GstBuffer* buffer, const Attribute& attribute, const Attribute* replaced);

}  // namespace hipcv::gst::analytics
