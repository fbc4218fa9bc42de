// A buffer of any video format, mapped for the host until this is destroyed.
#pragma once

#include <gst/video/video.h>

namespace hipcv::gst {

/// It holds no reference to the buffer, which so stays writable.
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

}  // namespace hipcv::gst
