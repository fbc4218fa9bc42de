// New metas for a frame that somebody else still holds.
#pragma once

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// A writable buffer with the input's times and metas, and a read-only view of its pixels. It keeps the input
/// alive. gst_buffer_copy() would copy the pixels of a frame that a decoder still has mapped, and would make
/// a pool throw the input's memory away. It is still used for memory that is neither the system's nor ours.
Owned<GstBuffer> borrow_frame(GstBuffer* input);

}  // namespace hipcv::gst
