// Finds a frame in a buffer. No stride, offset or count of memories is assumed, and all are checked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "gst/base/caps/caps.hpp"

namespace hipcv::gst {

/// Where the planes lie, counted from the start of a buffer.
struct PlaneOffsets {
  std::array<std::ptrdiff_t, kMaxPlanes> offsets{};
  std::array<std::ptrdiff_t, kMaxPlanes> strides{};

  Frame at(std::uint8_t* start, const Layout& layout) const;
};

/// Finds the planes from the video meta and any crop meta that has the size in the caps, or else from the
/// default strides. It fails if the frame does not fit in the buffer. A format that needs row functions is
/// only checked.
Result<PlaneOffsets> locate_planes(GstBuffer* buffer, const CapsInfo& info);

/// Returns where the frame lies in the picture that the buffer holds, which a crop meta can make larger.
Rect window_in(GstBuffer* buffer, const Layout& layout);

/// Returns whether an element that knows nothing of video metas would find the frame.
bool has_default_layout(GstBuffer* buffer, const CapsInfo& info);

/// Returns whether the pixels can be changed with no copy, and with no other holder seeing the change.
bool owns_pixels(GstBuffer* buffer);

/// Returns whether the buffer holds no frame, and only says that time passes.
inline bool is_empty_gap(GstBuffer* buffer) {
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

/// Copies a frame on the host, between any strides. With an empty layout, it takes any format of GStreamer.
Status copy_pixels(GstBuffer* from, GstBuffer* to, const CapsInfo& info);

/// Gives `to` the times and flags of `from`.
void copy_timing(GstBuffer* from, GstBuffer* to);

/// Maps a buffer of any video format for the host. It takes no reference, so the buffer stays writable.
class MappedVideo {
 public:
  MappedVideo(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags access)
      : is_mapped_(gst_video_frame_map(
                       &frame_, &info, buffer,
                       static_cast<GstMapFlags>(int{access} | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) != FALSE) {}
  MappedVideo(const MappedVideo&) = delete;
  MappedVideo& operator=(const MappedVideo&) = delete;
  ~MappedVideo() {
    if (is_mapped_) gst_video_frame_unmap(&frame_);
  }

  explicit operator bool() const { return is_mapped_; }
  GstVideoFrame& frame() { return frame_; }

 private:
  GstVideoFrame frame_{};
  bool is_mapped_;
};

/// Maps a frame or tensor of one of our formats for the host, until it is destroyed.
class HostFrame {
 public:
  HostFrame() = default;
  HostFrame(const HostFrame&) = delete;
  HostFrame& operator=(const HostFrame&) = delete;
  ~HostFrame();

  Status map(GstBuffer* buffer, const CapsInfo& info, GstMapFlags flags);
  const Frame& operator*() const { return frame_; }

 private:
  Status map_video(GstBuffer* buffer, const CapsInfo& info, GstMapFlags flags);

  Frame frame_;
  std::optional<MappedVideo> video_;
  GstBuffer* dense_ = nullptr;
  GstMapInfo dense_map_{};
};

}  // namespace hipcv::gst
