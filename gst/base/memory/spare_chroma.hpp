// GStreamer gives each field of an interlaced 4:2:0 frame its own chroma rows. If the height is 2 more than a
// multiple of 4, as in 720x486, the second field's last row then lies just below the plane as kernels know
// it. Stock elements read that row, so it must be written too.
#pragma once

#include "common/gpu/device.hpp"
#include "gst/base/caps/caps.hpp"

namespace hipcv::gst {

/// Copies the second field's last chroma row to that spare row, if the buffer has one. `frame` is the
/// buffer's frame, in the memory of `stream`, or on the host if that is null.
Status fill_spare_chroma(GstBuffer* buffer, const CapsInfo& info, const Frame& frame, gpu::Stream* stream);

}  // namespace hipcv::gst
