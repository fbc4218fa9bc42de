#include "gst/elements/regions/stream_clock.hpp"

#include <cmath>

#include "gst/base/object/upstream.hpp"

namespace hipcv::gst {
namespace {

/// A time past this, which is 18 years, counts as missing, so that sums of times cannot overflow.
constexpr guint64 kLatestTime = guint64{1} << 59;

FrameTime stated_time(const AnnotatedFrame& frame) {
  const GstBuffer* buffer = frame.buffer;
  FrameTime time;
  if (frame.video.fps_n > 0) time.period = 1.0 * GST_SECOND * frame.video.fps_d / frame.video.fps_n;
  constexpr std::int64_t kUnknownDuration = 2 * GST_MSECOND;
  time.duration = buffer->duration > 0 && buffer->duration < kLatestTime
                      ? static_cast<std::int64_t>(buffer->duration)
                  : time.period >= 1 ? std::llround(time.period)
                                     : kUnknownDuration;
  if (buffer->pts >= kLatestTime) return time;
  const auto pts = static_cast<std::int64_t>(buffer->pts);
  guint64 distance = 0;
  const int sign =
      frame.segment.format == GST_FORMAT_TIME
          ? gst_segment_to_stream_time_full(&frame.segment, GST_FORMAT_TIME, buffer->pts, &distance)
          : 0;
  const std::int64_t stream_time =
      sign != 0 && distance < kLatestTime ? sign * static_cast<std::int64_t>(distance) : pts;

  const std::int64_t shortfall = std::llround(time.period) - time.duration;
  time.is_cut = buffer->pts == frame.segment.start && frame.segment.time > 0 && shortfall > 0;
  const std::int64_t lost = time.is_cut ? shortfall : 0;
  time.pts = pts - lost;
  time.stream_time = stream_time - lost;
  time.duration += lost;
  return time;
}

/// Returns whether an MPEG demuxer that seeks in the file by itself is upstream.
bool reads_mpeg_file(const AnnotatedFrame& frame) {
  bool is_found = false;
  for_each_upstream_pad(
      GST_BASE_TRANSFORM_SINK_PAD(frame.element.element()),
      [&](GstPad* source, std::span<GstPad* const> between) {
        is_found = GST_PAD_MODE(source) == GST_PAD_MODE_PULL && !between.empty() &&
                   (is_pad_of(between.back(), "tsdemux") || is_pad_of(between.back(), "mpegpsdemux"));
        return !is_found;
      });
  return is_found;
}

}  // namespace

void StreamClock::interrupt(GstEventType cause) {
  if (cause == GST_EVENT_STREAM_START) *this = {};
  if (cause == GST_EVENT_FLUSH_STOP) next_pts_.reset();
}

void StreamClock::follow_shift(const AnnotatedFrame& frame, std::int64_t pts, std::int64_t shift) {
  const std::int64_t change = shift - std::exchange(shift_, shift);
  constexpr std::int64_t kLargestAdjustment = 100 * GST_MSECOND;
  const auto is_small = [](std::int64_t step) { return std::abs(step) <= kLargestAdjustment; };
  if (is_small(change) || (next_pts_ && is_small(pts - *next_pts_)) || reads_mpeg_file(frame)) {
    correction_ += change;
  } else if (!next_pts_ ||
             !is_small(pts - *next_pts_ - change)) {  // In an edit, both jump and stream time continues
    correction_ = 0;
    uncertainty_ = shift - first_shift_.value_or(shift);
  }
}

FrameTime StreamClock::read(const AnnotatedFrame& frame) {
  FrameTime time = stated_time(frame);
  if (!time.pts || !time.stream_time || frame.segment.applied_rate != 1) return time;
  const std::int64_t shift = *time.pts - *time.stream_time;
  if (!first_shift_) first_shift_ = shift_ = shift;
  if (shift != shift_) follow_shift(frame, *time.pts, shift);
  next_pts_ = *time.pts + time.duration;
  time.stream_time = *time.stream_time + correction_;
  time.uncertainty = uncertainty_;
  return time;
}

}  // namespace hipcv::gst
