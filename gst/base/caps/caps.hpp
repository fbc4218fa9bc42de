// Between GStreamer's caps and our layouts.
#pragma once

#include <gst/video/video.h>

#include "common/image/frame.hpp"
#include "common/result.hpp"
#include "gst/base/memory/foreign_memory.hpp"

namespace hipcv::gst {

/// What travels on one pad.
struct Port {
  Layout layout;
  GstVideoInfo video{};                 ///< Zero for a tensor
  const ForeignKind* memory = nullptr;  ///< Null for system memory, ours included

  bool is_tensor() const { return layout.tensor_type.has_value(); }

  /// In mixed mode, whether it has fields depends on the buffer.
  Layout layout_of(GstBuffer* buffer) const {
    Layout own = layout;
    own.interlaced = layout.interlaced || (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
                                           GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
    return own;
  }

  /// The size of a buffer with default strides.
  std::size_t buffer_bytes() const { return is_tensor() ? dense_bytes(layout) : video.size; }
};

/// `caps` are fixed video caps. The layout is interlaced only if every frame is.
Result<Port> video_port(const GstCaps* caps);

/// `caps` are fixed, and of any format. A side that they do not state is 0.
Size frame_size_in(const GstCaps* caps);

/// Refuses a change to or from HDR. A change between other transfer functions is only a new label.
Status check_transfer(const GstVideoColorimetry& in, const GstVideoColorimetry& out);

/// Every size that we take, in these formats.
Owned<GstCaps> video_caps(FormatList formats);

/// The same, in every memory that kernels can use.
inline Owned<GstCaps> pad_caps(FormatList formats) { return with_foreign_memories(video_caps(formats)); }

/// Raw video in any format and memory.
inline Owned<GstCaps> any_video_caps() { return Owned<GstCaps>(gst_caps_from_string("video/x-raw(ANY)")); }

/// NNStreamer's caps, for any tensor of ours.
Owned<GstCaps> tensor_caps();

/// Narrows a structure of tensor_caps() to a layout. A side of 0 leaves the dimensions open.
void describe_tensor(const Layout& layout, GstStructure* structure);

}  // namespace hipcv::gst
