#include "gst/elements/deinterlace/field.hpp"

#include <algorithm>

#include "gst/base/delaying_filter.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

Field field_in(GstBuffer* buffer, bool is_bottom) {
  return {.buffer = Owned<GstBuffer>(gst_buffer_ref(buffer)),
          .is_bottom = is_bottom,
          .pts = buffer->pts,
          .duration = buffer->duration};
}

Field alternate_field(GstBuffer* buffer, const GstVideoInfo& video, bool shows_all) {
  Field field = field_in(buffer, !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF));
  if (shows_all) return field;
  const bool is_bottom_first = GST_VIDEO_INFO_FIELD_ORDER(&video) == GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
  field.is_shown = field.is_bottom == is_bottom_first;
  if (GST_BUFFER_DURATION_IS_VALID(buffer)) field.duration *= 2;
  return field;
}

/// Divides the buffer's time evenly among its fields.
void share_time(std::vector<Field>& fields, GstBuffer* buffer, const GstVideoInfo& video) {
  const bool has_duration = GST_BUFFER_DURATION_IS_VALID(buffer);
  const GstClockTime whole = has_duration ? buffer->duration : frame_period(video) * fields.size() / 2;
  const auto start_of = [&](std::size_t i) { return gst_util_uint64_scale(whole, i, fields.size()); };
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i].shares_buffer = true;
    if (GST_BUFFER_PTS_IS_VALID(buffer)) fields[i].pts += start_of(i);
    if (has_duration || video.fps_n > 0) fields[i].duration = start_of(i + 1) - start_of(i);
  }
}

}  // namespace

std::vector<Field> fields_of(GstBuffer* buffer, const CapsInfo& info, bool shows_all, bool is_reversed) {
  const GstVideoInfo& video = info.video;
  std::vector<Field> fields;
  if (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    fields.push_back(alternate_field(buffer, video, shows_all));
    return fields;
  }

  // The flags of a frame that claims to be progressive say nothing about fields.
  const bool is_marked = info.layout_of(buffer).interlaced;
  const auto has = [&](GstVideoBufferFlags flag) {
    return is_marked && GST_BUFFER_FLAG_IS_SET(buffer, flag);
  };
  const bool is_top_first = !is_marked || has(GST_VIDEO_BUFFER_FLAG_TFF) ||
                            GST_VIDEO_INFO_FIELD_ORDER(&video) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  const int count = has(GST_VIDEO_BUFFER_FLAG_ONEFIELD) ? 1 : has(GST_VIDEO_BUFFER_FLAG_RFF) ? 3 : 2;
  for (int i = 0; i < count; ++i) {
    fields.push_back(field_in(buffer, (i % 2 == 0) != is_top_first));
    fields.back().is_shown = shows_all || i == 0;
  }
  if (shows_all && count > 1) share_time(fields, buffer, video);
  if (is_reversed) std::ranges::reverse(fields);
  for (int i = 1; i < count; ++i) fields[i].is_repeat = shows_all;
  return fields;
}

void label_output(const Field& field, GstBuffer* output) {
  clear_field_flags(output);
  output->pts = field.pts;
  output->duration = field.duration;
  if (field.shares_buffer) {
    output->dts = GST_CLOCK_TIME_NONE;
    output->offset = output->offset_end = GST_BUFFER_OFFSET_NONE;
  }
  if (field.is_repeat) {
    GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
    remove_metas(output, GST_VIDEO_CAPTION_META_API_TYPE);  // A decoder would print its characters twice.
  }
}

}  // namespace hipcv::gst
