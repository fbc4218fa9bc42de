#include "gst/elements/regions/region_log.hpp"

#include <cerrno>
#include <filesystem>

#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"

namespace hipcv::gst {

Status RegionLog::open(const std::string& location, const std::string& dump, const Element& element) {
  if (std::error_code ignored; !dump.empty() && std::filesystem::equivalent(location, dump, ignored)) {
    return fail("dump and location are one file, ", dump, ", which would be overwritten");
  }
  const std::string name = "location=" + location + ": ";
  std::unique_ptr<RegionPlayer> player;
  bool is_blank = false;
  if (location != location_ && !location.empty()) {
    Result<regions::Recording> recording = regions::Recording::read(location);
    if (!recording) return fail(name, recording.error().message);
    is_blank =
        recording->span(regions::Order::by_frame).lines + recording->span(regions::Order::by_pts).lines == 0;
    player = std::make_unique<RegionPlayer>(std::move(*recording), name, played_);
  }

  std::ofstream file;
  if (dump != dump_ && !dump.empty()) {
    if (const Status support = regions::check_support(); !support) {
      return fail("dump=", dump, ": ", support.error().message);
    }
    file.open(dump, std::ios::binary);
    if (!file) return fail("dump=", dump, ": the file cannot be made (", g_strerror(errno), ")");
  }
  if (is_blank) element.post_warning(name + "the file is empty, so no boxes come from it");
  if (std::exchange(location_, location) != location) player_ = std::move(player);
  if (std::exchange(dump_, dump) != dump) file_ = std::move(file);
  return {};
}

void RegionLog::interrupt(GstEventType cause) {
  if (cause == GST_EVENT_EOS && player_) player_->finish();
  clock_.interrupt(cause);
  played_.interrupt(cause);
  recorded_.interrupt(cause);
}

void RegionLog::advance(const AnnotatedFrame& frame) {
  time_ = clock_.read(frame);
  played_.advance(frame, time_, player_ ? player_->at_loop() : FrameCounter::AtLoop::go_back);
  recorded_.advance(frame, time_, FrameCounter::AtLoop::count_on);
}

Status RegionLog::play(const AnnotatedFrame& frame, const std::string& label, Regions& regions) {
  if (!player_) return {};
  const Result<std::vector<regions::Entry>> entries = player_->boxes_for(frame, time_);
  HIPCV_TRY(entries);
  if (player_->is_skipped()) mark_skipped(frame.buffer);
  for (const regions::Entry& entry : *entries) {
    std::optional<Region> region = add_region(frame.buffer, entry.box, entry.label.value_or(label), entry.id);
    if (!region) continue;
    if (region->uncut == region->exact) region->uncut = guess_uncut(region->exact, frame.size);
    region->meta->parent_id = entry.parent;
    if (entry.confidence) set_confidence(region->meta, *entry.confidence);
    if (entry.track) set_track(region->meta, *entry.track);
    if (entry.possible) mark_predicted(*region, frame.buffer, *entry.possible);
    if (entry.details) add_details(*region, frame.buffer, *entry.details);
    regions.push_back(*region);
  }
  return {};
}

Status RegionLog::record(const AnnotatedFrame& frame, const Detections& detections) {
  if (dump_.empty()) return {};
  Regions found = select_regions(detections, {}, frame.element);
  cut_to_limit(found, frame.element, "are not recorded", regions::kMaxBoxes);
  std::optional<std::int64_t> time = time_.stream_time;
  if (time < 0) time.reset();
  regions::Line line{recorded_.number(), time, {1.0 * frame.size.width, 1.0 * frame.size.height}};
  line.is_skipped = was_skipped(frame.buffer);
  for (const Region& region : found) {
    Details details{keypoints_of(region), attributes_of(region), embedding_of(region), mask_of(region)};
    const Rect pixels{region.box.x, region.box.y, std::max(region.box.width, 0),
                      std::max(region.box.height, 0)};
    line.boxes.push_back({region.exact.pixels() == pixels ? region.exact : RectF::of(pixels),
                          region.printable_label(), region.stated_confidence(), region.id,
                          region.meta != nullptr ? region.meta->parent_id : 0, region.track(),
                          possible_box_of(region),
                          details.empty() ? nullptr : std::make_shared<const Details>(std::move(details))});
  }
  const Result<std::string> text = regions::format_line(line);
  HIPCV_TRY(text);
  if (file_ << *text << std::flush) return {};
  return fail("dump=", dump_, ": frame ", recorded_.number(), " could not be written (", g_strerror(errno),
              ")");
}

}  // namespace hipcv::gst
