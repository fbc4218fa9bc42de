// Fills in the placeholders of hipcvtext.
#pragma once

#include <gst/video/video.h>

#include <string>
#include <string_view>

namespace hipcv::gst {

struct FrameFacts {
  GstBuffer* buffer;
  const GstVideoInfo& video;
  GstClockTime stream_time;  ///< This may be GST_CLOCK_TIME_NONE.
  guint64 count;             ///< How many frames came before this one
};

/// Replaces {time}, {clock}, {timecode} and {frame}. One in doubled braces loses a pair of them, and is not
/// replaced. All other text stays as it is.
std::string fill_placeholders(std::string_view text, const FrameFacts& frame);

}  // namespace hipcv::gst
