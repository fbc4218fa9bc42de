#include "gst/elements/tracking/step_clock.hpp"

#include <utility>

#include "gst/base/detections/details.hpp"

namespace hipcv::gst {
namespace {

constexpr double kUsualFramePeriod = 1.0 / 30;
constexpr double kShortestJumpSeconds = 2;

/// A shorter period than this probably comes from a container's clock, on a stream of variable rate.
constexpr double kShortestStatedPeriod = 1.0 / 500;

/// Timestamps may be out of order by this many frames, and a new segment may leave a gap of as many.
constexpr double kFramesOfDisorder = 4;

/// The weight of a new gap in the measured period.
constexpr double kNewGapWeight = 0.1;

}  // namespace

StepClock::Reading StepClock::read(GstBuffer* buffer, Size size, const GstVideoInfo& video,
                                   const GstSegment& segment, int max_age) {
  const std::optional pts = GST_BUFFER_PTS_IS_VALID(buffer) ? std::optional(buffer->pts) : std::nullopt;
  const std::optional last = std::exchange(last_pts_, pts);
  const GstSegment before = std::exchange(last_segment_, segment);
  const bool is_reversed = segment.rate < 0;
  double gap = 0;
  if (pts && last) {
    const auto forwards = static_cast<double>(static_cast<std::int64_t>(*pts - *last));
    gap = (is_reversed ? -forwards : forwards) / GST_SECOND;
  }

  if (measured_period_ == 0 && gap > 0) measured_period_ = std::max(gap, kUsualFramePeriod);
  const double stated = video.fps_n > 0 ? 1.0 * video.fps_d / video.fps_n : 0;
  const double period = stated >= kShortestStatedPeriod ? stated
                        : measured_period_ > 0          ? measured_period_
                                                        : kUsualFramePeriod;
  const double longest =
      std::max(kShortestJumpSeconds, std::max<double>(max_age, kFramesOfDisorder) * period);
  if (gap > 0) measured_period_ += kNewGapWeight * (std::min(gap, longest) - measured_period_);

  const bool is_new_segment = segment.base != before.base || segment.start != before.start ||
                              segment.time != before.time || segment.rate != before.rate;
  const double disorder = kFramesOfDisorder * period;
  const bool is_jump = is_new_segment ? gap < 0 || gap > disorder || is_reversed != (before.rate < 0)
                                      : gap < -disorder || gap > longest;
  return {{size, gap > 0 && !is_jump ? gap : period, period, was_skipped(buffer)}, is_jump};
}

}  // namespace hipcv::gst
