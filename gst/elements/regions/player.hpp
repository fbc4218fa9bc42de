// Gives each frame its boxes from a region file, and warns where the file does not fit the stream.
#pragma once

#include "gst/elements/regions/timeline.hpp"

namespace hipcv::gst {

class RegionPlayer {
 public:
  /// Each message starts with `name`. The counter must outlive this object.
  RegionPlayer(regions::Recording recording, std::string name, FrameCounter& counter)
      : recording_(std::move(recording)), name_(std::move(name)), counter_(counter) {}

  FrameCounter::AtLoop at_loop() const {
    return recording_.has_several_passes() ? FrameCounter::AtLoop::count_on : FrameCounter::AtLoop::go_back;
  }

  /// Returns the boxes for the frame that the counter has just counted, in that frame's pixels.
  Result<std::vector<regions::Entry>> boxes_for(const AnnotatedFrame& frame, FrameTime time);

  /// Returns whether the lines that gave those boxes all say that the detector skipped their frames.
  bool is_skipped() const { return is_skipped_.value_or(false); }

  /// Warns, at the end of the stream, if many of the file's frames are left over.
  void finish() const;

 private:
  using Entries = std::vector<regions::Entry>;

  /// The clock that is meant by the lines that have a pts and no frame number.
  enum class Clock : std::uint8_t { stream_time, first_frame, buffer_pts, unknown };

  void start(const AnnotatedFrame& frame, const FrameTime& time);
  Clock clock_of_lines(const FrameTime& time, const SourceFacts& source) const;
  Result<Entries> numbered_boxes(const AnnotatedFrame& frame, const FrameTime& time, bool& is_past_end);
  Result<Entries> skipped_boxes(const AnnotatedFrame& frame, std::int64_t number);
  Result<Entries> timed_boxes(const AnnotatedFrame& frame, const FrameTime& time, bool& is_past_end);
  Result<Entries> boxes_near(const AnnotatedFrame& frame, std::int64_t pts, std::int64_t duration);
  Result<Entries> boxes_in(const AnnotatedFrame& frame, regions::Order order, std::int64_t low,
                           std::int64_t high);
  void warn(const AnnotatedFrame& frame, const std::string& message) const;

  regions::Recording recording_;
  std::string name_;
  FrameCounter& counter_;

  std::optional<double> period_;  ///< The frame period for which the members below were found
  double earlier_period_ = 0;
  std::optional<std::int64_t> duration_;
  std::optional<Timeline> timeline_;
  Clock clock_ = Clock::stream_time;
  Element* element_ = nullptr;
  std::int64_t frames_left_over_ = 0;       ///< The file's frames that lie past the stream's end
  std::optional<std::int64_t> last_empty_;  ///< The last frame's number, if it had no boxes
  std::optional<bool> is_skipped_;          ///< This is empty until the frame has a line
};

}  // namespace hipcv::gst
