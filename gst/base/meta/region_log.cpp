#include "gst/base/meta/region_log.hpp"

#include <cerrno>
#include <cmath>
#include <filesystem>

#include "gst/base/meta/regions.hpp"

namespace hipcv::gst {
namespace {

std::optional<std::int64_t> pts_of(GstBuffer* buffer) {
  return std::in_range<std::int64_t>(buffer->pts) ? std::optional<std::int64_t>(buffer->pts) : std::nullopt;
}

/// The frame's stream time, as a number of frames.
std::optional<double> frames_into_stream(const Subject& frame) {
  if (frame.segment.format != GST_FORMAT_TIME || frame.video.fps_n <= 0) return std::nullopt;
  const GstClockTime time = gst_segment_to_stream_time(&frame.segment, GST_FORMAT_TIME, frame.buffer->pts);
  if (!GST_CLOCK_TIME_IS_VALID(time)) return std::nullopt;
  return static_cast<double>(time) / GST_SECOND * frame.video.fps_n / frame.video.fps_d;
}

std::int64_t duration_of(const Subject& frame) {
  constexpr std::int64_t kUnknown = 2 * GST_MSECOND;
  if (std::in_range<std::int64_t>(frame.buffer->duration)) {
    return static_cast<std::int64_t>(frame.buffer->duration);
  }
  return frame.video.fps_n > 0 ? GST_SECOND * frame.video.fps_d / frame.video.fps_n : kUnknown;
}

}  // namespace

Status RegionLog::open(const std::string& location, const std::string& dump, const Element& element) {
  if (std::error_code ignored; !dump.empty() && std::filesystem::equivalent(location, dump, ignored)) {
    return fail("dump and location are one file, ", dump, ", which would be overwritten");
  }
  Result<regions::Recording> recording = regions::Recording();
  if (location != location_ && !location.empty()) recording = regions::Recording::read(location);
  if (!recording) return fail("location=", location, ": ", recording.error().message);

  std::ofstream file;
  if (dump != dump_ && !dump.empty()) {
    if (const Status support = regions::check_support(); !support) {
      return fail("dump=", dump, ": ", support.error().message);
    }
    file.open(dump, std::ios::binary);
    if (!file) return fail("dump=", dump, ": the file cannot be made (", g_strerror(errno), ")");
  }
  if (location != location_ && !location.empty() && recording->is_blank()) {
    element.post_warning("location=" + location + ": the file is empty, so no boxes come from it");
  }
  if (std::exchange(location_, location) != location) recording_ = std::move(*recording);
  if (std::exchange(dump_, dump) != dump) file_ = std::move(file);
  return {};
}

/// Frames are counted. Where some may have been skipped, the count is set by the file's own times; or, after
/// a seek, by the frame rate.
void RegionLog::advance(const Subject& frame) {
  const bool is_first = ++frame_ == 0;
  const std::optional<double> time = frames_into_stream(frame);
  const bool was_flushed = std::exchange(was_flushed_, false);
  if (is_first && !was_flushed) {
    first_time_ = time.value_or(0);
    return;
  }
  if (was_flushed && time) frame_ = std::max<std::int64_t>(std::llround(*time - first_time_), 0);
  const std::optional<std::int64_t> pts = pts_of(frame.buffer);
  if (pts && (was_flushed || GST_BUFFER_IS_DISCONT(frame.buffer))) {
    frame_ = recording_.frame_at(*pts).value_or(frame_);
  }
}

void RegionLog::play(const Subject& frame, const std::string& label) const {
  for (const regions::Line* line : recording_.lines_for(frame_, pts_of(frame.buffer), duration_of(frame))) {
    for (const regions::Entry& box : line->boxes) {
      GstVideoRegionOfInterestMeta* region =
          add_region(frame.buffer, line->scaled(box, {frame.video.width, frame.video.height}),
                     box.label.value_or(label), box.id);
      if (region == nullptr) continue;
      region->parent_id = box.parent;
      if (box.confidence) set_confidence(region, *box.confidence);
      if (box.track) set_track(region, *box.track);
    }
  }
}

Status RegionLog::record(const Subject& frame) {
  if (dump_.empty()) return {};
  Regions found = regions_of(frame.buffer);
  cut_to_limit(found, frame.element, "are not recorded", regions::kMaxBoxes);
  regions::Line line{frame_, pts_of(frame.buffer), {1.0 * frame.video.width, 1.0 * frame.video.height}};
  for (const Region& region : found) {
    const auto [x, y, width, height] = region.box;
    line.boxes.push_back({1.0 * x, 1.0 * y, std::max(1.0 * width, 0.0), std::max(1.0 * height, 0.0),
                          region.printable_label(), region.stated_confidence(), region.id,
                          region.meta != nullptr ? region.meta->parent_id : 0, region.track()});
  }
  const Result<std::string> text = regions::format_line(line);
  HIPCV_TRY(text);
  if (file_ << *text << std::flush) return {};
  return fail("dump=", dump_, ": frame ", frame_, " could not be written (", g_strerror(errno), ")");
}

}  // namespace hipcv::gst
