#include "gst/elements/regions/timeline.hpp"

#include <cmath>

#include "gst/base/object/upstream.hpp"

namespace hipcv::gst {
namespace {

using regions::Mark;
using regions::Order;

/// Containers round timestamps, so two that differ by no more than this count as equal.
constexpr double kSameTime = 2.0 * GST_MSECOND;

/// A position within this fraction of a frame counts as exactly on that frame.
constexpr double kOnFrame = 0.05;

/// Rounds a number, and limits it so that sums of such numbers cannot overflow.
std::int64_t nearest_whole(double value) {
  constexpr double kLargest = 0x1p61;
  return std::llround(std::clamp(value, -kLargest, kLargest));
}

double difference(std::int64_t a, std::int64_t b) { return static_cast<double>(a) - static_cast<double>(b); }

std::string rate_of(double period) { return fail(std::round(100.0 * GST_SECOND / period) / 100).message; }

}  // namespace

SourceFacts::SourceFacts(const AnnotatedFrame& frame) {
  GstPad* sink = GST_BASE_TRANSFORM_SINK_PAD(frame.element.element());
  gint64 length = 0;
  if (gst_pad_peer_query_duration(sink, GST_FORMAT_TIME, &length) && length > 0) duration = length;
  for_each_upstream_pad(sink, [&](GstPad* source, std::span<GstPad* const> between) {
    if (passes_a_mixer(between)) return true;
    has_videorate = has_videorate || is_pad_of(source, "videorate");
    const Owned<GstCaps> caps(gst_pad_get_current_caps(source));
    const GstStructure* fields = caps ? gst_caps_get_structure(caps.get(), 0) : nullptr;
    int frames = 0;
    int seconds = 0;
    if (fields != nullptr && gst_structure_has_name(fields, "video/x-raw") &&
        gst_structure_get_fraction(fields, "framerate", &frames, &seconds) && frames > 0 &&
        frame.video.fps_n > 0 &&
        gst_util_fraction_compare(frames, seconds, frame.video.fps_n, frame.video.fps_d) != 0) {
      earlier_period = 1.0 * GST_SECOND * seconds / frames;
    }
    return earlier_period == 0;
  });
}

Timeline::Timeline(regions::Recording& recording, FrameCounter& counter, const SourceFacts& source,
                   const FrameTime& time)
    : recording_(recording),
      counter_(counter),
      source_(source),
      stream_period_(time.period > 0 ? time.period : static_cast<double>(time.duration)),
      file_period_(source.earlier_period > 0 ? source.earlier_period : stream_period_) {
  const auto& [first, last, lines] = recording.span(Order::by_time);
  const double period = last.frame > first.frame
                            ? difference(last.pts, first.pts) / difference(last.frame, first.frame)
                            : file_period_;
  // Over 10,000 frames a second means that the file's times are not in nanoseconds.
  constexpr double kShortestPeriod = 100.0 * GST_USECOND;
  if (lines == 0 || period < kShortestPeriod || recording.has_repeated_times()) {
    guide_ = Guide::count;
    return;
  }
  file_period_ = period;
  find_offset();
}

void Timeline::find_offset() {
  const auto& [first, last, lines] = recording_.span(Order::by_time);
  const FrameCounter::First& seen = counter_.first();
  const double start = static_cast<double>(first.pts) - static_cast<double>(first.frame) * file_period_;
  const auto shift = static_cast<double>(seen.pts_shift);

  // A file may hold stream times or the buffers' own timestamps.
  const std::int64_t usual = seen.pts_shift != 0 && start >= shift - file_period_ / 2 ? seen.pts_shift : 0;
  if (seen.is_after_seek) {
    offset_ = usual;
    is_offset_known_ = std::abs(start - static_cast<double>(usual)) < file_period_ / 2;
    return;
  }
  offset_ = nearest_whole(start) - seen.stream_time;
  if (first.frame == 0) return;
  is_offset_known_ = std::abs(difference(offset_, usual)) < file_period_ / 2;
  if (is_offset_known_) offset_ = usual;
}

std::string Timeline::mismatch() const {
  if (!source_.duration) return {};
  const double frames = static_cast<double>(recording_.span(Order::by_frame).last.frame) + 1;
  const double length =
      frames * std::min(file_period_, guide_ == Guide::count ? file_period_ : stream_period_);
  // A container may start its times a little late. A start later than this means that playing began midway.
  constexpr std::int64_t kLatestStart = 3 * GST_SECOND / 2;
  const bool starts_late = counter_.origin() > kLatestStart && counter_.origin() < *source_.duration;
  const auto duration = static_cast<double>(*source_.duration - (starts_late ? counter_.origin() : 0));
  constexpr double kLeeway = 1.05;
  if (recording_.has_several_passes() || length < duration * kLeeway + 0.25 * GST_SECOND) return {};
  return fail("the file has ", recording_.span(Order::by_frame).last.frame,
              " as its last frame, which is past the end of this stream, at ", duration / GST_SECOND,
              " s. If the video has been cut, started late or had its speed changed, the boxes are on the "
              "wrong frames")
      .message;
}

Result<Timeline::Position> Timeline::position_at(std::int64_t pts) const {
  const Result<std::vector<Mark>> marks = recording_.marks_around(Order::by_time, pts, pts);
  HIPCV_TRY(marks);
  const Mark& before = marks->front();
  const Mark& after = marks->back();
  const Mark& closest = *std::ranges::min_element(
      *marks, {}, [&](const Mark& mark) { return std::abs(difference(mark.pts, pts)); });
  const double tolerance = std::min(kSameTime, file_period_ / 4);
  if (std::abs(difference(closest.pts, pts)) <= tolerance) {
    return Position{closest.frame, closest.frame, closest.frame, true};
  }

  const bool is_between = before.pts < pts && pts < after.pts && before.frame < after.frame;
  const double period =
      is_between ? difference(after.pts, before.pts) / difference(after.frame, before.frame) : file_period_;
  const double place = static_cast<double>(closest.frame) + difference(pts, closest.pts) / period;
  const std::int64_t nearest = nearest_whole(place);
  if (std::abs(place - std::round(place)) * period <= tolerance) return Position{nearest, nearest, nearest};
  return Position{nearest_whole(std::floor(place)), nearest_whole(std::ceil(place)), nearest};
}

/// A converter to another frame rate may give the stream's last picture a time up to a frame later.
double Timeline::without_overshoot(double frame) const {
  const auto last = static_cast<double>(recording_.span(Order::by_frame).last.frame);
  return frame > last && frame - last < stream_period_ / file_period_ + 1 ? last : frame;
}

/// `pts` is the frame's time as the file would give it.
Result<Timeline::Position> Timeline::position_of(const FrameTime& time, std::int64_t pts) const {
  if (time.is_cut && guide_ == Guide::undecided) {
    // At a variable frame rate, only the end of a frame that has been cut is known.
    const Result<Position> next = position_at(pts + time.duration);
    HIPCV_TRY(next);
    if (next->is_listed) return Position{next->nearest - 1, next->nearest - 1, next->nearest - 1, true};
  }
  Result<Position> position = position_at(pts);
  if (!position || guide_ == Guide::undecided) return position;
  const std::int64_t limited = nearest_whole(without_overshoot(static_cast<double>(position->before)));
  return limited == position->before ? *position : Position{limited, limited, limited};
}

Result<std::optional<std::int64_t>> Timeline::pts_of(std::int64_t frame) const {
  const Result<std::vector<Mark>> marks = recording_.marks_around(Order::by_frame, frame, frame);
  HIPCV_TRY(marks);
  const auto found =
      std::ranges::find_if(*marks, [&](const Mark& mark) { return mark.frame == frame && mark.pts >= 0; });
  return found != marks->end() ? std::optional(found->pts) : std::nullopt;
}

/// Returns whether the file has another frame rate than the stream. A mean rate says little if the rate
/// varies, so most of a sample of frames from the file's middle must differ too.
Result<bool> Timeline::find_another_rate() const {
  const auto differs = [&](double period) {
    constexpr double kSameRate = 0.02;
    return std::abs(period / stream_period_ - 1) > kSameRate;
  };
  if (!differs(file_period_)) return false;
  const auto& [first, last, lines] = recording_.span(Order::by_time);
  const std::int64_t middle = first.pts / 2 + last.pts / 2;
  constexpr double kFramesEachWay = 8;
  const std::int64_t reach = nearest_whole(kFramesEachWay * file_period_);
  const Result<std::vector<Mark>> marks =
      recording_.marks_around(Order::by_time, middle - reach, middle + reach);
  HIPCV_TRY(marks);
  int votes = 0;
  for (std::size_t i = 1; i < marks->size(); ++i) {
    const Mark& a = (*marks)[i - 1];
    const Mark& b = (*marks)[i];
    if (b.frame > a.frame) votes += differs(difference(b.pts, a.pts) / difference(b.frame, a.frame)) ? 1 : -1;
  }
  return votes >= 0;
}

/// Returns how many of the file's frames this frame may stand for, if the video's rate was converted.
Result<std::int64_t> Timeline::frames_spanned(const FrameTime& time, const Position& position) const {
  if (has_another_rate_ != true || source_.earlier_period > 0 || !is_offset_known_) return 1;
  const std::int64_t duration = std::min(time.duration, nearest_whole(stream_period_));
  const Result<Position> end = position_at(time.stream_time.value_or(0) + offset_ + duration);
  HIPCV_TRY(end);
  return std::min(end->before - 1, recording_.span(Order::by_time).last.frame) + 1 - position.before;
}

/// Returns whether the count is right for this frame. If the file's times show that the count and the time
/// will disagree from here on, this chooses which of them to follow.
Result<bool> Timeline::count_holds(const Position& position, std::int64_t stream_time) {
  const bool rates_differ = has_another_rate_ == true;
  const std::int64_t counted = counter_.number();
  const bool is_on_time = position.before == counted && position.after == counted;
  const bool may_have_dropped_frames = !counter_.is_exact() || position.nearest > counted;
  if (is_on_time || (position.is_listed && is_offset_known_ && !rates_differ && may_have_dropped_frames)) {
    // At first, frames that are dropped with no DISCONT flag look like timestamps that are out of order.
    constexpr int kFramesToBeSure = 4;
    const bool is_sure = is_on_time || !counter_.is_exact() || frames_ahead_of_count_ == kFramesToBeSure;
    frames_ahead_of_count_ = is_sure ? 0 : frames_ahead_of_count_ + 1;
    if (is_sure && position.is_listed) counter_.correct(position.nearest);
    return is_sure;
  }
  if (counter_.is_exact() && (!rates_differ || !is_offset_known_)) {
    const Result<std::optional<std::int64_t>> listed = pts_of(counted);
    HIPCV_TRY(listed);
    if (const std::optional<std::int64_t> pts = *listed; pts && !std::exchange(is_offset_known_, true)) {
      offset_ = nearest_whole(difference(*pts, stream_time));
      return true;
    }
    if (!rates_differ && (!*listed || position.nearest == counted)) return true;
  }
  if (counter_.is_exact() || rates_differ) guide_ = guide_from_duration();
  return false;
}

/// A stream that has been converted to another frame rate is as long as the file. One whose frames only have
/// new timestamps has as many frames as the file.
Timeline::Guide Timeline::guide_from_duration() const {
  const Guide if_unclear = source_.has_videorate ? Guide::time : Guide::both;
  if (!source_.duration) return if_unclear;
  const auto duration = static_cast<double>(*source_.duration);
  const double frames = static_cast<double>(recording_.span(Order::by_time).last.frame) + 1;
  const double error_by_time = std::abs(duration - frames * file_period_);
  const double error_by_count = std::abs(duration - frames * stream_period_);
  const auto is_clearly_less = [&](double error, double other) {
    return 4 * error < other && 10 * error < duration;
  };
  return is_clearly_less(error_by_time, error_by_count)   ? Guide::time
         : is_clearly_less(error_by_count, error_by_time) ? Guide::count
                                                          : if_unclear;
}

Timeline::Answer Timeline::by_count(const FrameTime& time) const {
  const std::int64_t counted = counter_.number();
  constexpr const char* kAdvice = R"( A file in which each line has both "frame" and "pts" would be exact)";
  if (source_.earlier_period > 0 && time.stream_time) {
    const double place =
        without_overshoot(difference(*time.stream_time, counter_.origin()) / source_.earlier_period);
    return {
        {counted, nearest_whole(std::floor(place + kOnFrame)), nearest_whole(std::ceil(place - kOnFrame))},
        "the frame rate has been changed from " + rate_of(source_.earlier_period) + " to " +
            rate_of(stream_period_) +
            ", and the file's frames could be counted at either, so frames get the boxes of both." + kAdvice};
  }
  if (counter_.missing() > 0) {
    return {{counted, counted + counter_.missing()},
            std::string("frames are missing from the stream, and the file may or may not count them, so "
                        "frames get the boxes of both counts.") +
                kAdvice};
  }
  const bool is_guess = counter_.is_unreliable() || (!counter_.is_exact() && recording_.has_repeated_times());
  if (!is_guess) return {{counted}};
  return {{counted},
          std::string("timestamps are uneven, so after a jump the frames' numbers are a guess, and boxes may "
                      "be on the wrong frames.") +
              kAdvice};
}

Result<Timeline::Answer> Timeline::by_time(const FrameTime& time, const Position& position,
                                           std::int64_t spanned) const {
  Answer answer{{position.nearest, position.before, position.after}};
  // videorate takes the nearest frame, but FFmpeg takes any that is within half of a new frame.
  constexpr std::int64_t kMaxEachWay = 30;
  for (std::int64_t step = 1; step <= std::min(spanned / 2, kMaxEachWay); ++step) {
    answer.frames.insert(answer.frames.end(), {position.before - step, position.after + step});
  }
  // A segment may start before the first frame. videorate fills that time with the first picture it keeps.
  if (position.before < 0 && source_.has_videorate) answer.frames.insert(answer.frames.end(), {0, 1});
  if (time.uncertainty != 0) {
    const Result<Position> other = position_at(time.stream_time.value_or(0) + offset_ + time.uncertainty);
    HIPCV_TRY(other);
    answer.frames.insert(answer.frames.end(), {other->before, other->after});
  }
  if (frames_ahead_of_count_ > 0 && guide_ == Guide::undecided) answer.frames.push_back(counter_.number());
  if (guide_ == Guide::both) {
    answer.frames.push_back(counter_.number());
    answer.warning = "the file's times do not fit the stream's (" + rate_of(file_period_) + " and " +
                     rate_of(stream_period_) +
                     " frames a second), so each frame gets the boxes for its time and those for its number. "
                     "Record the file from this video";
  } else if (!is_offset_known_ && counter_.first().is_after_seek) {
    answer.warning =
        "playing began in the middle, and the file's times do not start at 0, so boxes may be a few frames "
        "out. Let the pipeline reach PAUSED before the first seek";
  }
  return answer;
}

Result<Timeline::Answer> Timeline::locate(const FrameTime& time) {
  std::string warning;
  if (counter_.has_restarted() && counter_.number() > recording_.span(Order::by_frame).last.frame) {
    counter_.correct(0);
    warning =
        "another stream has begun, and the file starts again for it. If it is another video, set location to "
        "that video's file";
  } else if (counter_.has_restarted() || (counter_.has_bad_times() && guide_ == Guide::undecided)) {
    guide_ = Guide::count;
  }
  if (guide_ == Guide::count || !time.stream_time) {
    Answer answer = by_count(time);
    if (!warning.empty()) answer.warning = warning;
    return answer;
  }

  if (!has_another_rate_) {
    const Result<bool> differs = find_another_rate();
    HIPCV_TRY(differs);
    has_another_rate_ = *differs;
  }
  if (guide_ == Guide::undecided && source_.earlier_period > 0) guide_ = Guide::time;
  const Result<Position> position = position_of(time, *time.stream_time + offset_);
  HIPCV_TRY(position);
  const Result<std::int64_t> spanned = frames_spanned(time, *position);
  HIPCV_TRY(spanned);
  if (guide_ == Guide::undecided && *spanned > 1) guide_ = guide_from_duration();
  if (guide_ == Guide::undecided && time.uncertainty == 0) {
    const Result<bool> holds = count_holds(*position, *time.stream_time);
    HIPCV_TRY(holds);
    if (*holds) return Answer{{counter_.number()}, warning};
  }
  if (guide_ == Guide::count) return by_count(time);
  Result<Answer> answer = by_time(time, *position, *spanned);
  if (answer && !warning.empty()) answer->warning = warning;
  return answer;
}

}  // namespace hipcv::gst
