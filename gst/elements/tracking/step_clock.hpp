// Works out from timestamps how each frame follows from the last, for elements that follow objects.
#pragma once

#include <gst/video/video.h>

#include <optional>

#include "kernels/analysis/tracking/step.hpp"

namespace hipcv::gst {

class StepClock {
 public:
  struct Reading {
    tracking::Step step;
    bool is_jump = false;  ///< The frame does not follow from the last, as after a seek or a loop
  };

  /// Call this once for each frame. A gap is a jump if it is over two seconds and over `max_age` frames.
  Reading read(GstBuffer* buffer, Size size, const GstVideoInfo& video, const GstSegment& segment,
               int max_age);

 private:
  std::optional<GstClockTime> last_pts_;
  GstSegment last_segment_{};
  double measured_period_ = 0;  ///< This stands in when the caps have no frame rate
};

}  // namespace hipcv::gst
