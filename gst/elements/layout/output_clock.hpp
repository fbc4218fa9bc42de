// Gives the times of a steady stream of frames, in a segment of any rate or direction.
#pragma once

#include <gst/gst.h>

#include <atomic>
#include <optional>

namespace hipcv::gst {

struct OutputTime {
  GstClockTime pts;
  GstClockTime duration;
  GstClockTime start;  ///< This and `end` are running times.
  GstClockTime end;
};

class OutputClock {
 public:
  /// Makes the next frame the segment's first. Any thread may call this.
  void restart() { restarts_ = true; }

  /// Makes the next frame start at the segment's position, where GstAggregator puts the stream's start.
  void reset();

  /// A rate of 0 stands for 25 frames a second.
  void set_rate(int numerator, int denominator);
  GstClockTime period() const { return elapsed(1); }

  /// Returns nothing at the end of the segment. A segment that a seek has changed starts afresh.
  std::optional<OutputTime> next(const GstSegment& segment);

  /// Moves past the frame that next() gave.
  void advance();

 private:
  static constexpr int kUsualRate = 25;

  GstClockTime elapsed(guint64 frames) const {
    return gst_util_uint64_scale(frames, GST_SECOND * denominator_, numerator_);
  }

  std::atomic<bool> restarts_ = false;
  bool starts_at_position_ = true;
  int numerator_ = kUsualRate;
  int denominator_ = 1;
  // Times are counted from an origin, so that their rounding does not add up.
  GstClockTime origin_ = 0;
  GstClockTime offset_ = 0;  ///< How far from the origin the rate last changed
  guint64 frames_ = 0;       ///< The frames since then
  bool has_begun_ = false;
  GstSegment segment_{};
};

}  // namespace hipcv::gst
