#include "gst/elements/layout/placeholders.hpp"

#include <algorithm>
#include <array>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {
namespace {

/// Where it can, the number follows the stream's time, so that seeks and dropped frames do not upset it.
guint64 frame_number(const FrameFacts& frame) {
  if (!GST_CLOCK_TIME_IS_VALID(frame.stream_time) || frame.video.fps_n <= 0) return frame.count;
  return gst_util_uint64_scale_round(frame.stream_time, frame.video.fps_n, GST_SECOND * frame.video.fps_d);
}

std::string frame_text(const FrameFacts& frame) { return std::to_string(frame_number(frame)); }

std::string time_text(const FrameFacts& frame) {
  if (!GST_CLOCK_TIME_IS_VALID(frame.stream_time)) return "-:--:--.---";
  const GstClockTime seconds = frame.stream_time / GST_SECOND;
  return Owned<gchar>(g_strdup_printf("%u:%02u:%02u.%03u", static_cast<guint>(seconds / 3600),
                                      static_cast<guint>(seconds / 60 % 60), static_cast<guint>(seconds % 60),
                                      static_cast<guint>(frame.stream_time / GST_MSECOND % 1000)))
      .get();
}

std::string clock_text(const FrameFacts& /*frame*/) {
  const std::unique_ptr<GDateTime, decltype(&g_date_time_unref)> now(g_date_time_new_now_local(),
                                                                     g_date_time_unref);
  const Owned<gchar> text(now ? g_date_time_format(now.get(), "%F %T") : nullptr);
  return text ? text.get() : "";
}

/// A frame with no time code of its own gets one that counts from the stream's start, and drops no numbers.
std::string timecode_text(const FrameFacts& frame) {
  if (const GstVideoTimeCodeMeta* meta = gst_buffer_get_video_time_code_meta(frame.buffer)) {
    return Owned<gchar>(gst_video_time_code_to_string(&meta->tc)).get();
  }
  if (frame.video.fps_n <= 0) return "--:--:--:--";
  const guint64 rate = gst_util_uint64_scale_int_ceil(1, frame.video.fps_n, frame.video.fps_d);
  const guint64 seconds = frame_number(frame) / rate;
  return Owned<gchar>(g_strdup_printf("%02u:%02u:%02u:%02u", static_cast<guint>(seconds / 3600 % 24),
                                      static_cast<guint>(seconds / 60 % 60), static_cast<guint>(seconds % 60),
                                      static_cast<guint>(frame_number(frame) % rate)))
      .get();
}

struct Placeholder {
  std::string_view name;
  std::string (*text)(const FrameFacts& frame);
};

constexpr std::array<Placeholder, 4> kPlaceholders{
    {{"{time}", time_text}, {"{clock}", clock_text}, {"{timecode}", timecode_text}, {"{frame}", frame_text}}};

const Placeholder* placeholder_at(std::string_view text) {
  const auto* found =
      std::ranges::find_if(kPlaceholders, [&](const Placeholder& one) { return text.starts_with(one.name); });
  return found != kPlaceholders.end() ? found : nullptr;
}

}  // namespace

std::string fill_placeholders(std::string_view text, const FrameFacts& frame) {
  std::string filled;
  while (!text.empty()) {
    const Placeholder* doubled = text[0] == '{' ? placeholder_at(text.substr(1)) : nullptr;
    if (doubled != nullptr && text.substr(1 + doubled->name.size()).starts_with('}')) {
      filled += doubled->name;
      text.remove_prefix(doubled->name.size() + 2);
    } else if (const Placeholder* found = placeholder_at(text)) {
      filled += found->text(frame);
      text.remove_prefix(found->name.size());
    } else {
      filled += text[0];
      text.remove_prefix(1);
    }
  }
  return filled;
}

}  // namespace hipcv::gst
