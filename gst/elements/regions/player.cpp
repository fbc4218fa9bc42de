#include "gst/elements/regions/player.hpp"

#include <cmath>

namespace hipcv::gst {
namespace {

using regions::Entry;
using regions::Line;
using regions::Order;

/// Makes `entry` hold both places of one object. A mask would be right for only one of them, so it goes.
void join(Entry& entry, const Entry& other) {
  if (entry.details && entry.details->mask && entry.box != other.box) {
    const auto& [keypoints, attributes, embedding, mask] = *entry.details;
    entry.details = std::make_shared<const Details>(Details{keypoints, attributes, embedding});
  }
  if (entry.possible && other.possible) entry.possible = enclose(*entry.possible, *other.possible);
  entry.box = enclose(entry.box, other.box);
}

/// Adds the boxes of another frame that this one may be showing. An object that is in both gets one box,
/// which holds both of its places. A detection and a prediction stay apart, since only the first is counted.
void merge_frames(std::vector<Entry>& boxes, const std::vector<Entry>& others) {
  const std::size_t count = boxes.size();
  for (std::size_t i = 0; i < others.size(); ++i) {
    const Entry& other = others[i];
    if (i < count && boxes[i].label == other.label && boxes[i].id == other.id &&
        boxes[i].track == other.track && boxes[i].possible.has_value() == other.possible.has_value() &&
        !intersect(boxes[i].box, other.box).empty()) {
      join(boxes[i], other);
    } else {
      boxes.push_back(other);
    }
  }
}

/// Returns a warning if the line's boxes seem to be for another picture size, or else nothing.
std::string mismatch_of(const Line& line, const AnnotatedFrame& frame) {
  const auto is_fraction = [](const Entry& entry) {
    constexpr double kOverhang = 1.5;
    return !entry.box.is_whole() && entry.box.right() <= kOverhang && entry.box.bottom() <= kOverhang;
  };
  if (line.boxes.empty() || frame.size == Size{}) return {};
  if (line.size.x != 1 && std::ranges::any_of(line.boxes, is_fraction)) {
    return R"(its boxes are about a pixel in size. If they are fractions of the frame, give each line "width":1,"height":1)";
  }
  const auto [width, height] = frame.size;
  if (line.size.x == 0) {
    const auto is_outside = [&](const Entry& entry) {
      return entry.box.x >= frame.size.width || entry.box.y >= frame.size.height;
    };
    if (!std::ranges::any_of(line.boxes, is_outside)) return {};
    return fail("it has boxes outside the ", width, "x", height,
                R"( frame. If it is for another size, give each line that "width" and "height")")
        .message;
  }
  const auto has_shape = [&](double shape) {
    constexpr double kRounding = 0.03;
    return std::abs(line.size.x / line.size.y / shape - 1) < kRounding;
  };
  const double shape = 1.0 * width / height;
  if ((line.size.x == 1 && line.size.y == 1) || has_shape(shape) ||
      has_shape(shape * frame.video.par_n / frame.video.par_d)) {
    return {};
  }
  return fail("it is for a ", line.size.x, "x", line.size.y, " picture, but the stream is ", width, "x",
              height,
              ", so its boxes are stretched. They are misplaced if the video has been turned, cropped or "
              "padded")
      .message;
}

}  // namespace

void RegionPlayer::warn(const AnnotatedFrame& frame, const std::string& message) const {
  if (!message.empty()) frame.element.warn_once(name_ + message);
}

void RegionPlayer::start(const AnnotatedFrame& frame, const FrameTime& time) {
  const SourceFacts source(frame);
  period_ = time.period;
  earlier_period_ = source.earlier_period;
  duration_ = source.duration;
  element_ = &frame.element;
  if (recording_.span(Order::by_frame).lines > 0) {
    warn(frame, timeline_.emplace(recording_, counter_, source, time).mismatch());
  }
  const auto& [first, last, lines] = recording_.span(Order::by_pts);
  if (lines == 0) return;
  clock_ = clock_of_lines(time, source);
  if (clock_ == Clock::unknown) {
    warn(
        frame,
        R"(its pts could be stream times or the buffers' own timestamps, which differ here, so frames get the boxes of both. )"
        R"(Add a line for the first frame, such as {"pts":0,"boxes":[]})");
  }
  // Lines that are on average less than this far apart cannot be for frames.
  constexpr std::int64_t kShortestStep = 100 * GST_USECOND;
  if (last.pts > 0 && last.pts / lines < kShortestStep) {
    warn(frame,
         fail("its last pts is ", last.pts, ", but pts are in nanoseconds. Multiply milliseconds by 1000000")
             .message);
  }
}

/// Guesses what the lines' pts mean. They should be stream times, but may be the buffers' own timestamps.
RegionPlayer::Clock RegionPlayer::clock_of_lines(const FrameTime& time, const SourceFacts& source) const {
  const auto& [first, last, lines] = recording_.span(Order::by_pts);
  const FrameCounter::First& seen = counter_.first();
  const std::int64_t half = time.duration / 2;
  const std::int64_t start = seen.is_after_seek ? 0 : seen.stream_time;
  constexpr std::int64_t kLongestCodecDelay = 3 * GST_SECOND / 2;
  if (start <= kLongestCodecDelay && first.pts < start - half) return Clock::first_frame;
  if (std::abs(seen.pts_shift) < half || first.pts < start + seen.pts_shift - half) return Clock::stream_time;

  const bool starts_with_buffers = first.pts <= start + seen.pts_shift + half;
  constexpr std::int64_t kClearShift = 600 * GST_SECOND;
  const bool is_buffer_pts = seen.pts_shift > kClearShift ||
                             (source.duration ? last.pts > *source.duration - half : starts_with_buffers);
  return is_buffer_pts && seen.pts_shift > 0 ? Clock::buffer_pts : Clock::unknown;
}

Result<RegionPlayer::Entries> RegionPlayer::boxes_in(const AnnotatedFrame& frame, Order order,
                                                     std::int64_t low, std::int64_t high) {
  Result<std::vector<Line>> lines = recording_.lines(order, low, high);
  HIPCV_TRY(lines);
  Entries boxes;
  for (Line& line : *lines) {
    warn(frame, mismatch_of(line, frame));
    if (!line.warning.empty()) {
      frame.element.warn_once(name_ + line.warning,
                              fail(". See box ", line.warned_box, line.frame ? " of frame " : " of pts ",
                                   line.frame.value_or(line.pts.value_or(0)))
                                  .message);
    }
    is_skipped_ = is_skipped_.value_or(true) && line.is_skipped;
    for (Entry& entry : line.boxes) {
      line.scale(entry, frame.size);
      boxes.push_back(std::move(entry));
    }
  }
  return boxes;
}

/// A detector may have seen only frames that the stream now leaves out, so their boxes go on the next frame.
Result<RegionPlayer::Entries> RegionPlayer::skipped_boxes(const AnnotatedFrame& frame, std::int64_t number) {
  constexpr std::int64_t kMaxSkipped = 60;
  const std::int64_t last = last_empty_.value_or(number);
  if (counter_.has_jumped() || std::abs(number - last) > kMaxSkipped) return Entries();
  const std::int64_t step = last < number ? -1 : 1;
  for (std::int64_t skipped = number + step; number != last && skipped != last; skipped += step) {
    Result<Entries> boxes = boxes_in(frame, Order::by_frame, skipped, skipped);
    if (!boxes || !boxes->empty()) return boxes;
  }
  return Entries();
}

Result<RegionPlayer::Entries> RegionPlayer::numbered_boxes(const AnnotatedFrame& frame, const FrameTime& time,
                                                           bool& is_past_end) {
  if (!timeline_) return Entries();
  const Result<Timeline::Answer> answer = timeline_->locate(time);
  HIPCV_TRY(answer);
  warn(frame, answer->warning);
  const std::vector<std::int64_t>& numbers = answer->frames;
  const auto& [first, last, lines] = recording_.span(Order::by_frame);
  is_past_end = is_past_end && std::ranges::min(numbers) > last.frame;
  const bool is_at_end = frame.segment.rate > 0 && duration_ && time.stream_time &&
                         *time.stream_time + 3 * time.duration > *duration_ &&
                         !recording_.has_several_passes();
  frames_left_over_ = is_at_end ? last.frame - std::max<std::int64_t>(std::ranges::max(numbers), 0) : 0;
  const bool is_dump = first.pts >= 0 && lines > 1 && lines > last.frame - first.frame;
  if (is_dump && first.frame > 0 && std::ranges::max(numbers) < first.frame) {
    warn(frame,
         fail("it starts at frame ", first.frame,
              R"(, so earlier frames get no boxes. If that is right, add the line {"frame":0,"boxes":[]})")
             .message);
  }

  Entries boxes;
  for (auto number = numbers.begin(); number != numbers.end(); ++number) {
    if (std::find(numbers.begin(), number, *number) != number) continue;
    const Result<Entries> more = boxes_in(frame, Order::by_frame, *number, *number);
    HIPCV_TRY(more);
    merge_frames(boxes, *more);
  }
  const bool is_empty = boxes.empty();
  Result<Entries> result = is_empty ? skipped_boxes(frame, numbers[0]) : std::move(boxes);
  last_empty_ = is_empty ? std::optional(numbers[0]) : std::nullopt;
  return result;
}

/// A line belongs to the frame that starts nearest to it. A repeated frame also gets its neighbours' lines.
Result<RegionPlayer::Entries> RegionPlayer::boxes_near(const AnnotatedFrame& frame, std::int64_t pts,
                                                       std::int64_t duration) {
  const auto reach = static_cast<std::int64_t>(earlier_period_ * 0.95);
  const Result<std::vector<regions::Mark>> marks = recording_.marks_around(Order::by_pts, pts, pts);
  HIPCV_TRY(marks);
  const std::int64_t low = pts - duration / 2;
  const std::int64_t high = pts + (duration - 1) / 2;
  Result<Entries> boxes = boxes_in(frame, Order::by_pts, low, high);
  HIPCV_TRY(boxes);
  for (const std::int64_t other : {marks->front().pts, marks->back().pts}) {
    if ((other >= low && other <= high) || other <= pts - reach || other >= pts + reach) continue;
    const Result<Entries> more = boxes_in(frame, Order::by_pts, other, other);
    HIPCV_TRY(more);
    merge_frames(*boxes, *more);
  }
  return boxes;
}

Result<RegionPlayer::Entries> RegionPlayer::timed_boxes(const AnnotatedFrame& frame, const FrameTime& time,
                                                        bool& is_past_end) {
  const auto& [first, last, lines] = recording_.span(Order::by_pts);
  if (lines == 0) return Entries();
  if (!time.pts || !time.stream_time) {
    warn(
        frame,
        R"(its lines have only a pts, but frames have no timestamps, so they get no boxes. Give each line a "frame")");
    is_past_end = false;
    return Entries();
  }
  const std::int64_t duration =
      std::max<std::int64_t>(time.duration, frame.segment.rate < 0 ? std::llround(time.period) : 0);
  std::int64_t pts = (clock_ == Clock::buffer_pts ? *time.pts : *time.stream_time) -
                     (clock_ == Clock::first_frame ? counter_.origin() : 0);
  if (earlier_period_ > 0 && pts > last.pts && pts - duration - std::llround(earlier_period_) <= last.pts) {
    pts = last.pts;
  }
  is_past_end = is_past_end && pts - duration / 2 > last.pts;
  Result<Entries> boxes = boxes_near(frame, pts, duration);
  if (!boxes || (clock_ != Clock::unknown && time.uncertainty == 0)) return boxes;
  const Result<Entries> more =
      boxes_near(frame, clock_ == Clock::unknown ? *time.pts : pts + time.uncertainty, duration);
  HIPCV_TRY(more);
  merge_frames(*boxes, *more);
  return boxes;
}

Result<RegionPlayer::Entries> RegionPlayer::boxes_for(const AnnotatedFrame& frame, FrameTime time) {
  is_skipped_.reset();
  if (period_ != time.period) start(frame, time);
  // videorate ends a segment with its last picture, which it may give a time past the end.
  if (earlier_period_ > 0 && time.pts && time.stream_time &&
      std::cmp_greater(*time.pts, frame.segment.stop)) {
    const std::int64_t excess = *time.pts - static_cast<std::int64_t>(frame.segment.stop);
    *time.pts -= excess;
    *time.stream_time -= excess;
  }
  if (earlier_period_ > 0 && frame.segment.rate < 0) {
    warn(frame,
         "the frame rate is changed while playing backwards. videorate then gives frames the wrong times, "
         "so boxes may be on the wrong frames. Redact before it");
  }
  if (time.uncertainty != 0) {
    warn(frame,
         "a seek has moved stream time against the timestamps, and either could be right, so frames get the "
         "boxes of both");
  }
  bool is_past_end = timeline_ || recording_.span(Order::by_pts).lines > 0;
  Result<Entries> boxes = numbered_boxes(frame, time, is_past_end);
  const Result<Entries> more = boxes ? timed_boxes(frame, time, is_past_end) : boxes;
  if (!more) return fail(name_, more.error().message);
  boxes->insert(boxes->end(), more->begin(), more->end());
  if (is_past_end) {
    warn(frame,
         "the file ends before the stream does, so later frames get no boxes. If that is right, add a line "
         "with no boxes for the stream's last frame");
  }
  return boxes;
}

void RegionPlayer::finish() const {
  // Three frames count as the end, and a converter to another frame rate may leave out the last few.
  constexpr std::int64_t kUsualLeftOver = 3;
  if (frames_left_over_ <= kUsualLeftOver || earlier_period_ > 0) return;
  element_->warn_once(name_ +
                      "the stream has ended before the file. If its start has been cut off, the boxes were "
                      "on the wrong frames");
}

}  // namespace hipcv::gst
