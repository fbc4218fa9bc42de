// Finds a frame in a buffer. No stride, offset or count of memories is assumed, and all are checked.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "gst/base/caps/caps.hpp"
#include "gst/base/memory/mapped_video.hpp"

namespace hipcv::gst {

/// Where the planes lie, counted from the start of a buffer.
struct PlaneOffsets {
  std::array<std::ptrdiff_t, kMaxPlanes> offsets{};
  std::array<std::ptrdiff_t, kMaxPlanes> strides{};

  Frame at(std::uint8_t* start, const Layout& layout) const;
};

/// From the video meta, and a crop meta that has the size in the caps; or else the defaults.
/// An error if the frame does not fit in the buffer.
Result<PlaneOffsets> locate_planes(GstBuffer* buffer, const Port& port);

/// Whether an element that knows nothing of video metas would find the frame.
bool has_default_layout(GstBuffer* buffer, const Port& port);

/// Whether the pixels can be changed with no copy, and with nobody else seeing it.
bool owns_pixels(GstBuffer* buffer);

/// One that only says that time passes.
inline bool is_empty_gap(GstBuffer* buffer) {
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

/// On the host, between buffers of any strides.
Status copy_pixels(GstBuffer* from, GstBuffer* to, const Port& port);

/// Gives `to` the times and flags of `from`.
void copy_timing(GstBuffer* from, GstBuffer* to);

/// A frame mapped for the host, until this is destroyed.
class HostFrame {
 public:
  HostFrame() = default;
  HostFrame(const HostFrame&) = delete;
  HostFrame& operator=(const HostFrame&) = delete;
  ~HostFrame();

  Status map(GstBuffer* buffer, const Port& port, GstMapFlags flags);
  const Frame& operator*() const { return frame_; }

 private:
  Status map_video(GstBuffer* buffer, const Port& port, GstMapFlags flags);

  Frame frame_;
  std::optional<MappedVideo> video_;
  GstBuffer* tensor_ = nullptr;
  GstMapInfo tensor_map_{};
};

}  // namespace hipcv::gst
