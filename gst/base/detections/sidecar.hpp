// A private meta that travels beside a frame's detections. It holds their sub-pixel boxes, for which
// GStreamer's own metas have no room. It has the tags of those metas, so an element that drops, copies or
// moves them does the same to it. That shows whether they can still be trusted.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

struct Sidecar {
  /// The fields have the same meanings as in Region.
  struct Item {
    GQuark type;
    Rect box;
    RectF exact;
    RectF uncut;
    Rect reach;
    bool keeps_id;
  };

  Size size;  ///< The size of the frame that the boxes are on

  /// How many pixels the detections' own boxes may be from these. It is 0 until a stock element moves them.
  double slack = 0;
  std::shared_ptr<const std::vector<Item>> items{};  ///< This may be null

  /// Why some detections may be missing or misplaced. This is usually null.
  std::shared_ptr<const std::string> warning{};
};

GType sidecar_api();

/// Returns null if the buffer has no sidecar.
const Sidecar* sidecar_of(GstBuffer* buffer);

/// Gives a writable buffer this sidecar, in place of any that it has, and after its other metas. An element
/// transforms metas in order, and the sidecar's transform mends the region metas that have gone before it.
void set_sidecar(GstBuffer* buffer, Sidecar sidecar);

}  // namespace hipcv::gst
