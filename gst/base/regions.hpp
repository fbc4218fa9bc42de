// Detections, as GstVideoRegionOfInterestMeta carries them.
#pragma once

#include <gst/video/gstvideometa.h>

#include <string>

#include "common/geometry.hpp"

namespace hipcv::gst {

/// The most regions that an element draws or works on in one frame.
inline constexpr int kMaxRegions = 10000;

class Region {
 public:
  explicit Region(GstVideoRegionOfInterestMeta* meta) : meta_(meta) {}

  /// A coordinate that wrapped around on its way into the meta's unsigned field is negative again here.
  Rect box() const;
  const char* label() const;

  /// The `confidence` of the `detection` param, in any type of number; without it, 1.
  double confidence() const;

  /// Null if there is none of that name.
  const GstStructure* param(const char* name) const;

  /// Adds a region with this one's id, label and params.
  void copy_to(GstBuffer* buffer, const Rect& box) const;

 private:
  GstVideoRegionOfInterestMeta* meta_;
};

/// Calls visit(Region) for each, in the order that they were added.
template <class Visit>
void for_each_region(GstBuffer* buffer, const Visit& visit) {
  gpointer state = nullptr;
  while (GstMeta* meta =
             gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    visit(Region(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta)));
  }
}

/// Whether a `roi-label` property selects a region. Empty and "*" select all.
bool selects(const std::string& roi_label, const Region& region);

/// The meta cannot hold a negative corner, so what lies above or left of the frame is cut off.
void add_region(GstBuffer* buffer, const Rect& box, const std::string& label, int id);

}  // namespace hipcv::gst
