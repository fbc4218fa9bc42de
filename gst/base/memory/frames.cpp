#include "gst/base/memory/frames.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "gst/base/memory/row_functions.hpp"
#include "gst/base/memory/spare_chroma.hpp"

namespace hipcv::gst {
namespace {

/// Returns the buffer's crop meta if it picks a window of the size in the caps, or else null.
const GstVideoCropMeta* applicable_crop(GstBuffer* buffer, const Layout& layout) {
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  const bool applies = crop != nullptr && gst_buffer_get_video_meta(buffer) != nullptr &&
                       std::cmp_equal(crop->width, layout.width) &&
                       std::cmp_equal(crop->height, layout.height);
  return applies ? crop : nullptr;
}

std::ptrdiff_t crop_offset(const GstVideoCropMeta* crop, const Layout& layout, int plane,
                           std::ptrdiff_t stride) {
  if (crop == nullptr) return 0;
  const auto [shift_x, shift_y] = layout.info().subsampling(layout.info().shaping_component(plane));
  const guint column = layout.info().storage == Storage::v210 ? crop->x / kV210Pixels : crop->x >> shift_x;
  return std::ptrdiff_t{crop->y >> shift_y} * stride +
         std::ptrdiff_t{column} * layout.plane(plane).pixel_bytes();
}

bool fits(const View& shape, std::ptrdiff_t offset, std::ptrdiff_t stride, std::size_t room) {
  if (offset < 0 || std::cmp_greater(offset, room)) return false;
  const std::ptrdiff_t last_row = offset + (shape.height - 1) * stride;
  return last_row >= 0 && std::cmp_less_equal(std::max(offset, last_row) + shape.row_bytes(), room);
}

Status check_meta(const GstVideoMeta& meta, const GstVideoCropMeta* crop, const CapsInfo& info) {
  if (crop != nullptr && info.layout.info().storage == Storage::v210 && crop->x % kV210Pixels != 0) {
    return fail("a buffer's crop meta starts at column ", crop->x,
                ", but v210 can be cut only at multiples of ", kV210Pixels);
  }
  const GstVideoInfo& video = info.video;
  const guint64 right = video.width + guint64{crop != nullptr ? crop->x : 0};
  const guint64 bottom = video.height + guint64{crop != nullptr ? crop->y : 0};
  if (meta.format == video.finfo->format && meta.n_planes == video.finfo->n_planes && right <= meta.width &&
      bottom <= meta.height) {
    return {};
  }
  const GstVideoFormatInfo* format = gst_video_format_get_info(meta.format);
  return fail("a buffer's video meta describes ", format != nullptr ? format->name : "an unknown format",
              " at ", meta.width, "x", meta.height, ", but the caps need ", video.finfo->name, " at ", right,
              "x", bottom);
}

Status copy_any_format(GstBuffer* from, GstBuffer* to, const GstVideoInfo& video) {
  MappedVideo source(from, video, GST_MAP_READ);
  if (!source) return fail("a frame's memory could not be mapped");
  MappedVideo target(to, video, GST_MAP_WRITE);
  const bool copied = target && gst_video_frame_copy(&target.frame(), &source.frame()) != FALSE;
  return copied ? Status() : fail("a frame could not be copied");
}

}  // namespace

Frame PlaneOffsets::at(std::uint8_t* start, const Layout& layout) const {
  Frame frame;
  for (int p = 0; p < layout.info().planes(); ++p) {
    frame[p] = layout.plane(p);
    frame[p].data = start + offsets[p];
    frame[p].row_stride = strides[p];
  }
  return frame;
}

Result<PlaneOffsets> locate_planes(GstBuffer* buffer, const CapsInfo& info) {
  const Layout& layout = info.layout;
  const std::size_t size = gst_buffer_get_size(buffer);
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  const GstVideoCropMeta* crop = applicable_crop(buffer, layout);
  if (meta != nullptr) {
    HIPCV_TRY(check_meta(*meta, crop, info));
  } else if (size < info.buffer_bytes()) {
    return fail("a buffer has ", size, " bytes, but ",
                info.is_dense() ? layout.info().name : info.video.finfo->name, " at ", layout.width, "x",
                layout.height, " needs ", info.buffer_bytes());
  }

  PlaneOffsets planes;
  if (info.needs_row_functions) {
    HIPCV_TRY(check_rows(buffer, info));
    return planes;
  }
  std::ptrdiff_t dense_size = 0;
  for (int p = 0; p < layout.info().planes(); ++p) {
    const View shape = layout.plane(p);
    if (info.is_dense()) {
      planes.strides[p] = shape.row_stride;
      planes.offsets[p] = std::exchange(dense_size, dense_size + shape.row_stride * shape.height);
      continue;
    }
    const std::ptrdiff_t stride = planes.strides[p] =
        meta != nullptr ? meta->stride[p] : info.video.stride[p];
    const gsize start = meta != nullptr ? meta->offset[p] : info.video.offset[p];
    planes.offsets[p] =
        static_cast<std::ptrdiff_t>(std::min(start, size)) + crop_offset(crop, layout, p, stride);
    if ((shape.height > 1 && std::abs(stride) < shape.row_bytes()) ||
        !fits(shape, planes.offsets[p], stride, size)) {
      return fail("a buffer's video meta puts plane ", p, " (", shape.height, " rows of ", shape.row_bytes(),
                  " bytes) at offset ", start, " with stride ", stride, ", which does not fit its ", size,
                  " bytes");
    }
  }
  return planes;
}

Rect window_in(GstBuffer* buffer, const Layout& layout) {
  const GstVideoCropMeta* crop = applicable_crop(buffer, layout);
  return crop != nullptr ? bounded_box(crop->x, crop->y, layout.width, layout.height) : layout.bounds();
}

bool has_default_layout(GstBuffer* buffer, const CapsInfo& info) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta == nullptr) return true;
  const guint planes = info.video.finfo->n_planes;
  return applicable_crop(buffer, info.layout) == nullptr &&
         std::equal(meta->offset, meta->offset + planes, info.video.offset) &&
         std::equal(meta->stride, meta->stride + planes, info.video.stride);
}

bool owns_pixels(GstBuffer* buffer) {
  for (guint i = 0; i < gst_buffer_n_memory(buffer); ++i) {
    if (GST_MEMORY_IS_READONLY(gst_buffer_peek_memory(buffer, i))) return false;
  }
  return gst_buffer_is_writable(buffer) && gst_buffer_is_all_memory_writable(buffer);
}

Status copy_pixels(GstBuffer* from, GstBuffer* to, const CapsInfo& info) {
  if (info.layout.width == 0 || info.needs_row_functions) return copy_any_format(from, to, info.video);
  HostFrame source;
  HostFrame target;
  HIPCV_TRY(source.map(from, info, GST_MAP_READ));
  HIPCV_TRY(target.map(to, info, GST_MAP_WRITE));
  copy_frame(*source, *target);
  return fill_spare_chroma(to, info, *target, nullptr);
}

void copy_timing(GstBuffer* from, GstBuffer* to) {
  gst_buffer_copy_into(
      to, from, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
}

HostFrame::~HostFrame() {
  if (dense_ != nullptr) gst_buffer_unmap(dense_, &dense_map_);
}

Status HostFrame::map(GstBuffer* buffer, const CapsInfo& info, GstMapFlags flags) {
  const Result<PlaneOffsets> planes = locate_planes(buffer, info);
  HIPCV_TRY(planes);
  if (!info.is_dense()) return map_video(buffer, info, flags);
  if (!gst_buffer_map(buffer, &dense_map_, flags)) return fail("a buffer's memory could not be mapped");
  dense_ = buffer;
  frame_ = planes->at(dense_map_.data, info.layout);
  return {};
}

Status HostFrame::map_video(GstBuffer* buffer, const CapsInfo& info, GstMapFlags flags) {
  MappedVideo& mapped = video_.emplace(buffer, info.video, flags);
  if (!mapped) return fail("a frame's memory could not be mapped");
  const GstVideoFrame& video = mapped.frame();
  const GstVideoCropMeta* crop = applicable_crop(buffer, info.layout);
  for (int p = 0; p < info.layout.info().planes(); ++p) {
    View& plane = frame_[p] = info.layout.plane(p);
    plane.row_stride = video.info.stride[p];
    plane.data =
        static_cast<std::uint8_t*>(video.data[p]) + crop_offset(crop, info.layout, p, plane.row_stride);
    // With a meta, only the memory in which a plane starts is mapped.
    const GstMapInfo& map = video.map[p];
    if (video.meta != nullptr && map.data != nullptr && gst_buffer_n_memory(buffer) > 1 &&
        !fits(plane, plane.data - map.data, plane.row_stride, map.size)) {
      return fail("plane ", p, " of a buffer runs past the end of its memory");
    }
  }
  return {};
}

}  // namespace hipcv::gst
