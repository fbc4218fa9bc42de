// Gives each picture of a stream the same time, however it is reached.
//
// That is what stream time is for. But some demuxers move it against the buffers' timestamps, at a seek or
// after the first frame, and the timestamps are then what stays true.
#pragma once

#include <optional>

#include "gst/base/annotator.hpp"

namespace hipcv::gst {

/// When a frame is shown. Times are in nanoseconds.
struct FrameTime {
  std::optional<std::int64_t> pts;  ///< The buffer's own timestamp
  std::optional<std::int64_t> stream_time;
  std::int64_t duration = 0;  ///< This is never 0
  double period = 0;          ///< The time between frames by the caps, or 0 at a variable frame rate

  /// If it is unclear whether to trust stream time or timestamps, adding this gives the timestamps' answer.
  std::int64_t uncertainty = 0;

  /// A decoder cuts the frame that a seek lands in, so that it starts with the segment. The times above are
  /// those of the whole frame, as far as the frame rate tells.
  bool is_cut = false;
};

class StreamClock {
 public:
  void interrupt(GstEventType cause);

  /// Returns a frame's time. Call this once for each frame.
  FrameTime read(const AnnotatedFrame& frame);

 private:
  void follow_shift(const AnnotatedFrame& frame, std::int64_t pts, std::int64_t shift);

  std::optional<std::int64_t> first_shift_;  ///< A shift is a timestamp minus its stream time
  std::int64_t shift_ = 0;
  std::int64_t correction_ = 0;
  std::int64_t uncertainty_ = 0;
  std::optional<std::int64_t> next_pts_;  ///< A flush clears this
};

}  // namespace hipcv::gst
