// Finds the fields in a buffer, with their order and their times.
#pragma once

#include <vector>

#include "gst/base/caps/caps.hpp"

namespace hipcv::gst {

/// One field of a stream, and the output frame that it becomes.
struct Field {
  Owned<GstBuffer> buffer;
  bool is_bottom = false;
  bool is_shown = true;        ///< Otherwise the field gives no output, and only serves its neighbours.
  bool shares_buffer = false;  ///< The buffer gives several outputs.
  bool is_repeat = false;      ///< One of those outputs comes before this one.
  GstClockTime pts = GST_CLOCK_TIME_NONE;
  GstClockTime duration = GST_CLOCK_TIME_NONE;
};

/// Returns a buffer's fields in the order that they are played. Unless `shows_all` is set, only the first
/// field of a frame is shown, and it lasts for the whole frame.
std::vector<Field> fields_of(GstBuffer* buffer, const CapsInfo& info, bool shows_all, bool is_reversed);

/// Gives the field's times to an output that has its buffer's flags and metas, and removes what is not true
/// of the output or must not be sent twice.
void label_output(const Field& field, GstBuffer* output);

}  // namespace hipcv::gst
