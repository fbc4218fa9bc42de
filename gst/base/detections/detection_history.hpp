// Records when frames with detections left each of our elements. Many stock elements drop detections, and
// some drop every meta, so an element downstream can learn of the loss only by asking upstream.
#pragma once

#include <string>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// Keeps the history of a source pad from now on.
void keep_detection_history(GstPad* source);

/// Returns a warning if detections that one of our elements sent towards `sink` have not arrived, or else
/// nothing. Call this for each frame that reaches `sink`, with the frame's running time.
std::string find_lost_detections(GstPad* sink, GstBuffer* frame, GstClockTime time);

/// Marks an element that holds detections between frames, so that QoS upstream drops no frame that has any.
void require_every_detection(GstElement* transform);

/// Returns whether the element with this source pad must keep this frame even if it is late.
bool is_required_downstream(GstPad* source, GstBuffer* frame);

}  // namespace hipcv::gst
