// When frames with detections have left each element of ours. Many stock elements drop detections, and some
// drop every meta, so an element further on can only learn of the loss by asking upstream.
#pragma once

#include <string>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// Keeps the history of a source pad from now on.
void keep_detection_history(GstPad* source);

/// Call it for each frame that reaches `sink`, with its running time. Empty unless detections that an element
/// of ours has sent this way have not arrived.
std::string find_lost_detections(GstPad* sink, GstBuffer* frame, GstClockTime time);

/// Says that an element holds detections from frame to frame, so that it must see them all, however late.
void require_every_detection(GstElement* transform);

/// Whether the element that has this source pad must not drop this frame for being late.
bool is_required_downstream(GstPad* source, GstBuffer* frame);

}  // namespace hipcv::gst
