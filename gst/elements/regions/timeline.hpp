// Works out which of a region file's numbered frames a frame of the stream shows.
//
// The first frame of the stream is the file's frame 0. From there, time and the count of frames give the
// same answer until the stream jumps, loses frames or has another frame rate. Time is then the guide, except
// where the same frames have only been given new timestamps.
#pragma once

#include "common/files/regions/recording.hpp"
#include "gst/elements/regions/frame_counter.hpp"

namespace hipcv::gst {

/// What the elements upstream say of the stream. Times are in nanoseconds.
struct SourceFacts {
  std::optional<std::int64_t> duration;
  double earlier_period = 0;  ///< The time between frames before an element changed it, or 0 if none has
  bool has_videorate = false;

  explicit SourceFacts(const AnnotatedFrame& frame);
};

class Timeline {
 public:
  struct Answer {
    std::vector<std::int64_t> frames;  ///< There are several if the answer is uncertain
    std::string warning{};
  };

  /// The recording must have lines with frame numbers. It and the counter must outlive this object.
  Timeline(regions::Recording& recording, FrameCounter& counter, const SourceFacts& source,
           const FrameTime& time);

  /// Returns a warning if the file is clearly not for this stream, or else nothing.
  std::string mismatch() const;

  /// Finds the file's frames for the frame that the counter has just counted.
  Result<Answer> locate(const FrameTime& time);

 private:
  enum class Guide : std::uint8_t { undecided, time, count, both };

  /// A place among the file's frames.
  struct Position {
    std::int64_t before;
    std::int64_t after;  ///< This equals `before` if the position is exactly on a frame
    std::int64_t nearest;
    bool is_listed = false;  ///< A line of the file has exactly this time
  };

  void find_offset();
  Result<bool> find_another_rate() const;
  Result<Position> position_at(std::int64_t pts) const;
  Result<Position> position_of(const FrameTime& time, std::int64_t pts) const;
  double without_overshoot(double frame) const;
  Result<std::optional<std::int64_t>> pts_of(std::int64_t frame) const;
  Result<std::int64_t> frames_spanned(const FrameTime& time, const Position& position) const;
  Result<bool> count_holds(const Position& position, std::int64_t stream_time);
  Guide guide_from_duration() const;
  Answer by_count(const FrameTime& time) const;
  Result<Answer> by_time(const FrameTime& time, const Position& position, std::int64_t spanned) const;

  regions::Recording& recording_;
  FrameCounter& counter_;
  SourceFacts source_;
  double stream_period_;
  double file_period_;
  Guide guide_ = Guide::undecided;
  std::int64_t offset_ = 0;  ///< The file's pts minus stream time
  bool is_offset_known_ = true;
  std::optional<bool> has_another_rate_;
  int frames_ahead_of_count_ = 0;
};

}  // namespace hipcv::gst
