#include "gst/base/memory/spare_chroma.hpp"

#include <cstring>

#include "gst/base/memory/frames.hpp"

namespace hipcv::gst {
namespace {

/// Returns whether the row below a plane lies in the plane's own memory, and in no other plane.
bool has_room_below(GstBuffer* buffer, const Layout& layout, const PlaneOffsets& planes, int plane) {
  const auto end_of = [&](int p, int rows) {
    return planes.offsets[p] + (rows - 1) * planes.strides[p] + layout.plane(p).row_bytes();
  };
  const std::ptrdiff_t begin = planes.offsets[plane];
  const std::ptrdiff_t end = end_of(plane, layout.plane(plane).height + 1);
  for (int p = 0; p < layout.info().planes(); ++p) {
    const bool overlaps = p != plane && planes.offsets[p] < end && end_of(p, layout.plane(p).height) > begin;
    if (overlaps || planes.strides[p] < layout.plane(p).row_bytes()) return false;
  }
  guint first = 0;
  guint count = 0;
  gsize skipped = 0;
  return gst_buffer_find_memory(buffer, begin, end - begin, &first, &count, &skipped) && count == 1;
}

}  // namespace

Status fill_spare_chroma(GstBuffer* buffer, const CapsInfo& info, const Frame& frame, gpu::Stream* stream) {
  const Layout& layout = info.layout;
  if (layout.height % 4 != 2 || info.is_dense() || !GST_VIDEO_INFO_IS_INTERLACED(&info.video)) return {};
  // Below a window of a larger picture, the row belongs to that picture.
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta != nullptr && std::cmp_not_equal(meta->height, layout.height)) return {};
  const Result<PlaneOffsets> planes = locate_planes(buffer, info);
  HIPCV_TRY(planes);
  for (int p = 1; p < layout.info().planes(); ++p) {
    if (row_shift(frame, p) == 0 || !has_room_below(buffer, layout, *planes, p)) continue;
    const View& plane = frame[p];
    const std::uint8_t* last = plane.row(std::max(plane.height - 2, 0));
    if (stream != nullptr) {
      HIPCV_TRY(stream->copy(plane.row(plane.height), last, plane.row_bytes()));
    } else {
      std::memcpy(plane.row(plane.height), last, plane.row_bytes());
    }
  }
  return {};
}

}  // namespace hipcv::gst
