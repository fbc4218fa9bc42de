// Numbers a stream's frames from 0, through seeks and loops.
#pragma once

#include <optional>

#include "gst/elements/regions/stream_clock.hpp"

namespace hipcv::gst {

/// Counts frames. Where the stream jumps, the count is worked out from the time and the frame rate.
class FrameCounter {
 public:
  /// What a jump back with no flush, as in a seamless loop, does to the count.
  enum class AtLoop : std::uint8_t { count_on, go_back };

  /// The first frame that was seen.
  struct First {
    std::int64_t stream_time = 0;
    std::int64_t pts_shift = 0;  ///< The frame's pts minus its stream time
    bool is_after_seek = false;  ///< A flush came first, and the frame is not the stream's first
  };

  void interrupt(GstEventType cause);
  void advance(const AnnotatedFrame& frame, const FrameTime& time, AtLoop at_loop);

  std::int64_t number() const { return number_; }
  const First& first() const { return first_; }

  /// Returns the stream time of frame 0, as far as that is known.
  std::int64_t origin() const { return first_.is_after_seek ? 0 : first_.stream_time; }

  /// Returns whether every frame since one with a known number has been seen.
  bool is_exact() const { return is_exact_; }

  /// Returns whether the count is an estimate from a frame rate that the stream does not keep to.
  bool is_unreliable() const { return is_estimate_ && is_irregular_; }

  /// Returns how many frames seem to be missing from the count, judged by gaps with the DISCONT flag.
  std::int64_t missing() const { return missing_; }

  /// Returns whether time has stood still or gone back for no reason, so that timestamps cannot be trusted.
  bool has_bad_times() const { return has_bad_times_; }

  /// Returns whether this frame does not follow on from the last.
  bool has_jumped() const { return has_jumped_; }

  /// Returns whether this frame begins another stream, whose times do not continue the last stream's.
  bool has_restarted() const { return has_restarted_; }

  /// Sets the count to this frame's true number.
  void correct(std::int64_t number);

 private:
  void note_first(const FrameTime& time, const GstSegment& segment, bool may_follow_seek);
  void estimate(const FrameTime& time);

  First first_;
  std::int64_t number_ = -1;
  std::int64_t missing_ = 0;
  std::optional<std::int64_t> expected_time_;
  std::optional<std::int64_t> last_time_;
  GstSegment segment_{};
  bool was_flushed_ = false;
  bool is_new_stream_ = false;
  bool is_exact_ = true;
  bool is_estimate_ = false;
  bool is_irregular_ = false;
  bool has_bad_times_ = false;
  bool has_jumped_ = false;
  bool has_restarted_ = false;
};

}  // namespace hipcv::gst
