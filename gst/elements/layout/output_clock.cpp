#include "gst/elements/layout/output_clock.hpp"

#include <algorithm>

namespace hipcv::gst {

void OutputClock::reset() {
  restarts_ = false;
  starts_at_position_ = true;
  has_begun_ = false;
  set_rate(0, 1);
}

void OutputClock::set_rate(int numerator, int denominator) {
  if (numerator <= 0) return set_rate(kUsualRate, 1);
  if (numerator == numerator_ && denominator == denominator_) return;
  offset_ += elapsed(frames_);
  frames_ = 0;
  numerator_ = numerator;
  denominator_ = denominator;
}

std::optional<OutputTime> OutputClock::next(const GstSegment& segment) {
  const bool has_moved = segment.start != segment_.start || segment.stop != segment_.stop ||
                         segment.rate != segment_.rate || segment.base != segment_.base;
  if (restarts_.exchange(false) || (has_begun_ && has_moved)) has_begun_ = starts_at_position_ = false;
  segment_ = segment;
  const bool is_forward = segment.rate > 0;
  if (!has_begun_) {
    const bool has_position = starts_at_position_ && GST_CLOCK_TIME_IS_VALID(segment.position);
    origin_ = has_position ? segment.position : is_forward ? segment.start : segment.stop;
    offset_ = frames_ = 0;
  }
  if (!GST_CLOCK_TIME_IS_VALID(origin_)) return std::nullopt;
  const auto position_after = [&](GstClockTime time) {
    const GstClockTime position = is_forward ? origin_ + time : origin_ - std::min(time, origin_);
    return std::min(std::max(position, segment.start), segment.stop);
  };
  const GstClockTime passed = offset_ + elapsed(frames_);
  const GstClockTime first = position_after(passed);
  const GstClockTime last = position_after(std::max(offset_ + elapsed(frames_ + 1), passed + 1));
  if (first == last) return std::nullopt;
  const GstClockTime pts = std::min(first, last);
  return OutputTime{pts, std::max(first, last) - pts,
                    gst_segment_to_running_time(&segment, GST_FORMAT_TIME, first),
                    gst_segment_to_running_time(&segment, GST_FORMAT_TIME, last)};
}

void OutputClock::advance() {
  has_begun_ = true;
  ++frames_;
}

}  // namespace hipcv::gst
