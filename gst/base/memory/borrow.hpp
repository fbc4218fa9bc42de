// Lets an element change the metas of a frame that another element still holds.
#pragma once

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// Returns a writable buffer with the input's times and metas, and a read-only view of its pixels that keeps
/// the input alive. gst_buffer_copy() would copy pixels that a decoder still has mapped, and would make a
/// pool discard the input's memory, so it is used only for memory that is neither system memory nor ours.
Owned<GstBuffer> borrow_frame(GstBuffer* input);

}  // namespace hipcv::gst
