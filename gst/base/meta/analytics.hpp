// The GstAnalytics half of regions.hpp. Before GStreamer 1.24 there is none, and these do nothing.
#pragma once

#include <span>

#include "gst/base/meta/regions.hpp"

namespace hipcv::gst::analytics {

bool is_its(GType api);
void add_detections(GstBuffer* buffer, Regions& regions);
std::optional<double> confidence_of(const Region& region);
std::optional<std::int64_t> track_of(const Region& region);

// An entry that is related only to dropped detections goes with them. Entries that stay keep their relations,
// and are numbered afresh. The lists may hold other regions too.
void copy(std::span<const Region> regions, GstBuffer* from, GstBuffer* to, const Motion& motion);
void prune(std::span<const Region> regions, GstBuffer* buffer);

}  // namespace hipcv::gst::analytics
