// How one frame follows from the last.
#pragma once

#include "common/geometry/geometry.hpp"

namespace hipcv::tracking {

/// The largest value of a `max-age` property.
inline constexpr int kLongestAge = 100000;

struct Step {
  Size frame;                 ///< This is zero if it is not known
  double seconds = 1.0 / 30;  ///< The time since the last frame, which is above 0
  double period = 1.0 / 30;   ///< The usual time between frames, which is above 0
  bool was_skipped = false;   ///< The detector did not look, so a lack of detections says nothing

  /// Returns the time since the last frame in periods.
  double frames() const { return seconds / period; }

  /// Returns the factors by which the frame has been stretched since it had this size.
  Point stretch_from(Size before) const {
    if (before == Size{} || frame == Size{}) return {1, 1};
    return {1.0 * frame.width / before.width, 1.0 * frame.height / before.height};
  }
};

/// Measures for how long a detector has missed an object.
class Absence {
 public:
  /// Counts a frame without the object. Skipped frames count only after a miss.
  void add(const Step& step) {
    frames_ += frames_ > 0 ? step.frames() : step.was_skipped ? 0 : 1;
    is_certain_ = !step.was_skipped;
  }

  double frames() const { return frames_; }

  /// This is never true on a skipped frame. Half a frame allows for rounding in timestamps.
  bool exceeds(int frames) const { return is_certain_ && frames_ > frames + 0.5; }

 private:
  double frames_ = 0;
  bool is_certain_ = false;
};

}  // namespace hipcv::tracking
