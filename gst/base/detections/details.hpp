// Reads and writes a detection's keypoints, attributes, embedding and mask, which are params of its region
// meta.
#pragma once

#include "common/detections/details.hpp"
#include "gst/base/detections/region.hpp"

namespace hipcv::gst {

// Each of these is empty if the region has no such param, or a malformed one.
std::vector<Keypoint> keypoints_of(const Region& region);
std::vector<Attribute> attributes_of(const Region& region);
std::vector<float> embedding_of(const Region& region);
std::optional<Mask> mask_of(const Region& region);

/// Adds a detection to a writable buffer: a region meta, and a GstAnalytics entry where that exists. It adds
/// nothing if the box lies above or left of the frame. Call record_detections() after the last one.
std::optional<Region> add_detection(GstBuffer* buffer, const RectF& box, const std::string& label,
                                    std::optional<double> confidence);

// The functions below change a detection of a writable buffer. One that only GstAnalytics has gains a region
// meta, and one that has only a meta may gain an entry. Other regions of the buffer stay valid. Call
// record_detections() with the changed regions afterwards.

/// Does only that.
void ensure_region_meta(Region& region, GstBuffer* buffer);

/// Sets the parts of `details` that are not empty. An attribute replaces any of the same name. Keypoints and
/// attributes past their limits are left out, and so is an embedding or a mask that is too large.
void add_details(Region& region, GstBuffer* buffer, const Details& details);

/// Gives the detection a track id, in place of any that it has.
void assign_track(Region& region, GstBuffer* buffer, std::int64_t track);

/// Marks a box that a tracker has predicted. The object is very probably inside `possible`, which holds the
/// box.
void mark_predicted(Region& region, GstBuffer* buffer, const RectF& possible);

/// Returns that larger box, or nothing if the detection is not a prediction.
std::optional<RectF> possible_box_of(const Region& region);

/// Marks a writable frame that a detector has skipped, so that its lack of detections says nothing.
void mark_skipped(GstBuffer* buffer);
bool was_skipped(GstBuffer* buffer);

}  // namespace hipcv::gst
