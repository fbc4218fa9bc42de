#include "gst/elements/regions/frame_counter.hpp"

#include <cmath>

namespace hipcv::gst {
namespace {

/// Times past this, which is 73 years, count as none. No sum of a few of them overflows.
constexpr guint64 kLatestTime = guint64{1} << 61;

/// A share of a frame's duration by which its timestamp may be off at a constant frame rate.
constexpr double kJitter = 0.1;

}  // namespace

FrameTime::FrameTime(const Subject& frame) {
  const GstBuffer* buffer = frame.buffer;
  if (frame.video.fps_n > 0) period = 1.0 * GST_SECOND * frame.video.fps_d / frame.video.fps_n;
  constexpr std::int64_t kUnknownDuration = 2 * GST_MSECOND;
  duration = buffer->duration > 0 && buffer->duration < kLatestTime
                 ? static_cast<std::int64_t>(buffer->duration)
             : period >= 1 ? std::llround(period)
                           : kUnknownDuration;
  if (buffer->pts >= kLatestTime) return;
  pts = stream_time = static_cast<std::int64_t>(buffer->pts);
  if (frame.segment.format != GST_FORMAT_TIME) return;
  guint64 time = 0;
  const int sign = gst_segment_to_stream_time_full(&frame.segment, GST_FORMAT_TIME, buffer->pts, &time);
  if (sign != 0 && time < kLatestTime) stream_time = sign * static_cast<std::int64_t>(time);

  const std::int64_t lost = std::llround(period) - duration;
  is_cut = buffer->pts == frame.segment.start && frame.segment.time > 0 && lost > 0;
  if (!is_cut) return;
  pts = *pts - lost;
  stream_time = *stream_time - lost;
  duration += lost;
}

void FrameCounter::interrupt(GstEventType cause) {
  was_flushed_ = was_flushed_ || cause == GST_EVENT_FLUSH_STOP;
  is_new_stream_ = is_new_stream_ || cause == GST_EVENT_STREAM_START;
}

void FrameCounter::advance(const Subject& frame, AtLoop at_loop) {
  const FrameTime time(frame);
  const GstSegment& segment = frame.segment;
  const bool is_first = ++number_ == 0;
  const bool was_flushed = std::exchange(was_flushed_, false);
  const bool is_new_stream = std::exchange(is_new_stream_, false);
  const bool is_new_segment =
      segment.base != segment_.base || segment.start != segment_.start || segment.time != segment_.time;
  segment_ = segment;
  const std::int64_t gap = time.stream_time && expected_time_ ? *time.stream_time - *expected_time_ : 0;
  expected_time_ = time.stream_time ? std::optional(*time.stream_time + time.duration) : std::nullopt;
  const bool has_gap = std::abs(gap) > time.duration / 2;
  const bool skips = segment.rate < 0 || (segment.flags & GST_SEGMENT_FLAG_TRICKMODE) != 0;

  if (is_first) {
    const bool is_mid_stream = segment.rate < 0 || (segment.format == GST_FORMAT_TIME && segment.time > 0);
    first_ = {time.stream_time.value_or(0), time.pts.value_or(0) - time.stream_time.value_or(0),
              is_mid_stream && (was_flushed || skips), is_mid_stream};
    origin_ = first_.is_after_seek ? 0 : first_.stream_time;
  }
  has_restarted_ = has_gap && is_new_stream && !was_flushed;
  const bool has_looped = has_gap && is_new_segment && !is_new_stream;
  has_jumped_ = was_flushed || has_looped || has_restarted_;
  if (was_flushed || skips || (has_looped && at_loop == AtLoop::go_back)) {
    estimate(time);
  } else if (gap > time.duration / 2 && !has_jumped_ && GST_BUFFER_IS_DISCONT(frame.buffer)) {
    missing_ += std::llround(static_cast<double>(gap) / static_cast<double>(time.duration));
    is_exact_ = false;
  } else if (time.period > 0 && has_gap && !has_jumped_) {
    is_irregular_ = true;
  }
}

void FrameCounter::estimate(const FrameTime& time) {
  missing_ = 0;
  if (time.stream_time && std::abs(*time.stream_time - origin_) < static_cast<std::int64_t>(GST_MSECOND)) {
    return correct(0);
  }
  is_exact_ = false;
  is_estimate_ = true;
  if (!time.stream_time || time.period < 1) {
    is_irregular_ = true;
    return;
  }
  const double frames = static_cast<double>(*time.stream_time - origin_) / time.period;
  is_irregular_ = is_irregular_ || std::abs(frames - std::round(frames)) > kJitter;
  number_ = std::max<std::int64_t>(std::llround(frames), 0);
}

void FrameCounter::correct(std::int64_t number) {
  number_ = number;
  missing_ = 0;
  is_exact_ = true;
  is_estimate_ = false;
}

}  // namespace hipcv::gst
