#include "gst/elements/regions/frame_counter.hpp"

#include <cmath>

namespace hipcv::gst {
namespace {

/// At a constant frame rate, a timestamp may be off by this fraction of a frame's duration.
constexpr double kJitter = 0.1;

}  // namespace

void FrameCounter::interrupt(GstEventType cause) {
  was_flushed_ = was_flushed_ || cause == GST_EVENT_FLUSH_STOP;
  is_new_stream_ = is_new_stream_ || cause == GST_EVENT_STREAM_START;
}

void FrameCounter::note_first(const FrameTime& time, const GstSegment& segment, bool may_follow_seek) {
  const bool is_mid_stream = segment.rate < 0 || (segment.format == GST_FORMAT_TIME && segment.time > 0);
  first_ = {time.stream_time.value_or(0), time.pts.value_or(0) - time.stream_time.value_or(0),
            is_mid_stream && may_follow_seek};
}

void FrameCounter::advance(const AnnotatedFrame& frame, const FrameTime& time, AtLoop at_loop) {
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

  if (is_first) note_first(time, segment, was_flushed || skips);
  has_restarted_ = has_gap && is_new_stream && !was_flushed;
  const bool has_looped =
      has_gap && !is_new_stream && (is_new_segment || (gap < 0 && GST_BUFFER_IS_DISCONT(frame.buffer)));
  has_jumped_ = was_flushed || has_looped || has_restarted_;
  const std::optional<std::int64_t> last_time = std::exchange(last_time_, time.stream_time);
  const bool goes_back =
      !has_jumped_ && !skips && last_time && time.stream_time && time.stream_time <= last_time;
  has_bad_times_ = has_bad_times_ || (goes_back && !is_new_segment && !GST_BUFFER_IS_DISCONT(frame.buffer));
  if (was_flushed || skips || (has_looped && at_loop == AtLoop::go_back)) {
    estimate(time);
  } else if (gap > time.duration / 2 && !has_jumped_ && GST_BUFFER_IS_DISCONT(frame.buffer)) {
    missing_ += std::llround(static_cast<double>(gap) / static_cast<double>(time.duration));
    is_exact_ = false;
  } else if (has_gap && !has_jumped_) {
    is_irregular_ = true;
  }
  is_irregular_ = is_irregular_ || has_bad_times_ || time.uncertainty != 0 ||
                  static_cast<double>(time.duration) > (1 + kJitter) * time.period;
}

void FrameCounter::estimate(const FrameTime& time) {
  missing_ = 0;
  if (time.stream_time && std::abs(*time.stream_time - origin()) < static_cast<std::int64_t>(GST_MSECOND)) {
    return correct(0);
  }
  is_exact_ = false;
  is_estimate_ = true;
  if (!time.stream_time || time.period < 1) {
    is_irregular_ = true;
    return;
  }
  const double frames = static_cast<double>(*time.stream_time - origin()) / time.period;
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
