// Reads, copies and prunes all the detections of a frame.
#pragma once

#include "gst/base/detections/region.hpp"

namespace hipcv::gst {

/// The most regions that an element draws or works on in one frame.
inline constexpr int kMaxRegions = 10000;

/// The most that a `margin` property may be.
inline constexpr double kMostMargin = 10;

struct Detections {
  Regions regions;

  /// Why some may be missing or misplaced. It travels on to the element that would have hidden them.
  std::string warning{};

  /// Keeps the first warning.
  void add_warning(const std::string& text) {
    if (warning.empty()) warning = text;
  }
};

/// Whether metas of this kind are ones that the functions below look after.
bool holds_regions(GType api);

bool has_detections(GstBuffer* buffer);

/// Whether it has detections, or an element of ours has left word on it that it had some.
bool has_record_of_detections(GstBuffer* buffer);

/// In the order that they were added, with those that only GstAnalytics has last.
Detections detections_of(GstBuffer* buffer, Size frame);

/// Adds to `to` the regions of `from` that are not dropped, with their boxes as they now are, and with all
/// that belongs to them. A region may be listed more than once. `motion` is how the picture has moved.
/// The result has each region's new region meta, or null.
std::vector<GstVideoRegionOfInterestMeta*> copy_regions(const Regions& regions, GstBuffer* from,
                                                        GstBuffer* to, const PointMap& motion);

/// Copies the detections of `from` to where `motion` puts them in `to`, except those that `present`, the
/// detections of `to`, has already. They are added to `present` too.
void add_moved_detections(GstBuffer* from, GstBuffer* to, const PointMap& motion, Detections& present);

/// Takes the dropped ones off a writable buffer. `regions` are all that it has.
void prune_regions(const Regions& regions, GstBuffer* buffer);

/// Keeps on a writable buffer what its metas cannot say of its detections. Call it after changing them.
void record_detections(const Detections& detections, GstBuffer* buffer, Size frame);

}  // namespace hipcv::gst
