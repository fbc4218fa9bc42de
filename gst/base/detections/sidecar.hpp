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
  /// As in Region.
  struct Item {
    GQuark type;
    Rect box;
    RectF exact;
    RectF uncut;
    Rect reach;
  };

  Size size;  ///< Of the frame that the boxes are on

  /// How far the detections' own boxes may be from these, in pixels. It is 0 until a stock element moves
  /// them.
  double slack = 0;
  std::shared_ptr<const std::vector<Item>> items{};  ///< May be null

  /// Why some detections may be missing or misplaced. Usually null.
  std::shared_ptr<const std::string> warning{};
};

GType sidecar_api();

/// Null if there is none.
const Sidecar* sidecar_of(GstBuffer* buffer);

/// In place of any that the writable buffer has.
void set_sidecar(GstBuffer* buffer, Sidecar sidecar);

}  // namespace hipcv::gst
