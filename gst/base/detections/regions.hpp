// Reads, copies and prunes all the detections of a frame.
#pragma once

#include "gst/base/detections/region.hpp"

namespace hipcv::gst {

/// The most regions that an element draws or works on in one frame.
inline constexpr int kMaxRegions = 10000;

/// The largest value of a `margin` property.
inline constexpr double kMaxMargin = 10;

struct Detections {
  Regions regions;

  /// Why some detections may be missing or misplaced. It travels to the element that would have hidden them.
  std::string warning{};

  /// Keeps the first warning.
  void add_warning(const std::string& text) {
    if (warning.empty()) warning = text;
  }
};

/// Returns whether metas of this kind hold detections, which the functions below look after.
bool holds_regions(GType api);

bool has_detections(GstBuffer* buffer);

/// Returns whether the buffer has detections, or a sidecar meta that shows that it once had some.
bool has_record_of_detections(GstBuffer* buffer);

/// Returns the detections in the order that they were added. Those that only GstAnalytics has come last.
Detections detections_of(GstBuffer* buffer, Size frame);

/// Adds to `to` the regions of `from` that are not dropped, with their boxes as they now are, and with all
/// that belongs to them. A region may be listed more than once. `motion` is how the picture has moved.
/// The result has each region's new region meta, or null.
std::vector<GstVideoRegionOfInterestMeta*> copy_regions(const Regions& regions, GstBuffer* from,
                                                        GstBuffer* to, const PointMap& motion);

/// Copies the detections of `from` to where `motion` puts them in `to`, except those that `present`, the
/// detections of `to`, has already. They are added to `present` too.
void add_moved_detections(GstBuffer* from, GstBuffer* to, const PointMap& motion, Detections& present);

/// GStreamer's transform of a region meta leaves out its params, even in videoconvert. This gives the region
/// metas that a stock element has put in `to` the params that we know. Their boxes may be `slack` pixels out.
void restore_params(GstBuffer* from, GstBuffer* to, const PointMap& motion, double slack);

/// Removes the dropped regions from a writable buffer. `regions` must be all of the buffer's detections.
void prune_regions(const Regions& regions, GstBuffer* buffer);

/// Writes the exact boxes and any warning to a writable buffer's sidecar meta. Call this after any change.
void record_detections(const Detections& detections, GstBuffer* buffer, Size frame);

}  // namespace hipcv::gst
