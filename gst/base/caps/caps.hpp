// Converts between GStreamer's caps and our layouts.
#pragma once

#include <gst/video/video.h>

#include "common/image/frame.hpp"
#include "common/result.hpp"
#include "gst/base/memory/foreign_memory.hpp"

namespace hipcv::gst {

/// What a pad's fixed caps say, as GstVideoInfo does for video alone.
struct CapsInfo {
  Layout layout;
  GstVideoInfo video{};                 ///< This is all zero if is_dense()
  const ForeignKind* memory = nullptr;  ///< This is null for system memory and for our own
  /// The format is one that only GStreamer's row functions know. `layout` then has a format that holds it.
  bool needs_row_functions = false;

  bool is_tensor() const { return layout.tensor_type.has_value(); }

  /// Returns whether the planes follow each other with no padding, as in a tensor or a frame of our own.
  bool is_dense() const { return video.finfo == nullptr; }

  /// Returns the layout of one buffer. In mixed mode, the buffer's flags say whether it has fields.
  Layout layout_of(GstBuffer* buffer) const {
    Layout own = layout;
    own.interlaced = layout.interlaced || (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
                                           GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
    return own;
  }

  /// Returns the size of a buffer with default strides.
  std::size_t buffer_bytes() const { return is_dense() ? dense_bytes(layout) : video.size; }
};

/// Reads fixed video caps. The layout is marked as interlaced only if every frame is.
Result<CapsInfo> parse_video_caps(const GstCaps* caps);

/// Returns the size in fixed caps of any format. A side that they do not state is 0.
Size frame_size_in(const GstCaps* caps);

/// Returns caps for these formats in system memory, at every size that we take.
Owned<GstCaps> video_caps(FormatList formats);

/// Returns the same for every format of this GStreamer. With `only_common_deep`, it leaves out the formats of
/// more than 8 bits that are not common ones.
Owned<GstCaps> video_caps(bool only_common_deep = false);

/// Puts first the part of `caps` that has a common format among `direct`. Sources then choose a format that
/// needs no unpacking, though their own lists start with the deepest.
Owned<GstCaps> with_direct_formats_first(Owned<GstCaps> caps, FormatList direct);

/// Returns caps for every format, in every kind of memory that kernels can use. `direct` is as above.
Owned<GstCaps> pad_caps(FormatList direct);

/// Returns caps for raw video in any format and memory.
inline Owned<GstCaps> any_video_caps() { return Owned<GstCaps>(gst_caps_from_string("video/x-raw(ANY)")); }

/// Returns NNStreamer's caps for any tensor that we can make.
Owned<GstCaps> tensor_caps();

/// Narrows a structure of tensor_caps() to a layout. A side of 0 leaves the dimensions open.
void describe_tensor(const Layout& layout, GstStructure* structure);

}  // namespace hipcv::gst
