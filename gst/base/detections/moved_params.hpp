// Carries a detection's params from one region meta to another, and moves the positions in them.
#pragma once

#include "gst/base/detections/region.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst::params {

/// Adds to `to` all the params of the region's meta. The region has already followed `motion`.
void copy_moved(const Region& region, GstVideoRegionOfInterestMeta* to, const PointMap& motion);

/// Does the same with only the params whose fields we know, in place of any that `to` has.
void copy_known(const Region& region, GstVideoRegionOfInterestMeta* to, const PointMap& motion);

using List = std::vector<Owned<GstStructure>>;

/// Takes all of a meta's params from it. The meta may be null.
List take_all(GstVideoRegionOfInterestMeta* meta);

/// `meta` is a detection that has been moved and moved back, and `earlier` are the params that it had before.
/// It regains any that it has lost. Keypoints and a mask that have only been moved become exact again.
void merge_earlier(List earlier, GstVideoRegionOfInterestMeta* meta);

}  // namespace hipcv::gst::params
