#include "gst/elements/zones/zone_watch.hpp"

#include <gst/base/gstbasetransform.h>

#include <filesystem>

#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"
#include "gst/base/memory/borrow.hpp"

namespace hipcv::gst {
namespace {

/// A tracker has given an id by the time that this many frames have had detections.
constexpr int kFramesToWaitForIds = 30;

std::vector<zones::Sighting> sightings_among(const Regions& regions, Element& element) {
  std::vector<zones::Sighting> sightings;
  for (const Region& region : regions) {
    const std::optional<std::int64_t> track = region.track();
    if (!track) continue;
    if (sightings.size() == kMaxRegions) {
      element.warn_once(
          fail("a frame has more than ", kMaxRegions, " tracked objects, and the rest are not counted")
              .message);
      break;
    }
    sightings.push_back({*track, region.exact, region.type, possible_box_of(region).has_value()});
  }
  return sightings;
}

}  // namespace

Result<zones::Zones> ZoneSettings::listed_zones() const {
  zones::Zones listed;
  for (const zones::Kind kind : {zones::Kind::line, zones::Kind::polygon}) {
    const std::vector<double>& numbers = kind == zones::Kind::line ? line : polygon;
    if (numbers.empty()) continue;
    const char* name = kind == zones::Kind::line ? "line" : "polygon";
    Result<zones::Zone> zone = zones::make_zone(name, kind, numbers);
    if (!zone) return fail(name, ' ', zone.error().message);
    listed.list.push_back(std::move(*zone));
  }
  return listed;
}

Result<zones::Zones> ZoneWatch::zones_for(const ZoneSettings& next) const {
  if (next.location.empty()) return next.listed_zones();
  if (next.location == settings_.location) return counter_.given();
  Result<zones::Zones> read = zones::read_zones(next.location);
  if (!read) return fail("location=", next.location, ": ", read.error().message);
  return read;
}

Status ZoneWatch::configure(const ZoneSettings& next, Element& element,
                            const std::function<Status()>& prepare) {
  if (std::error_code ignored; std::filesystem::equivalent(next.location, next.events, ignored)) {
    return fail("events and location are one file, ", next.events, ", which would be overwritten");
  }
  Result<zones::Zones> wanted = zones_for(next);
  HIPCV_TRY(wanted);
  if (next.filter && std::ranges::count(wanted->list, zones::Kind::polygon, &zones::Zone::kind) == 0) {
    return fail("filter=true keeps only the detections in a polygon, and there is no polygon");
  }
  const bool has_new_log = next.events != log_.path();
  Result<EventLog> log = EventLog::open(has_new_log ? next.events : "");
  HIPCV_TRY(log);
  HIPCV_TRY(prepare());

  if (*wanted != counter_.given()) {
    element.succeeded(end_tracks(zones::Reason::reset, element), ErrorKind::resource);
    counter_.set_zones(std::move(*wanted));
    has_new_zones_ = true;
  }
  if (has_new_log) log_ = std::move(*log);
  settings_ = next;
  return {};
}

Status ZoneWatch::watch(Owned<GstBuffer>& buffer, Size size, const GstVideoInfo& video, Element& element) {
  if (!settings_.has_zones()) return {};
  const GstSegment& segment = GST_BASE_TRANSFORM_CAST(element.element())->segment;
  const auto [step, is_jump] = clock_.read(buffer.get(), size, video, segment, settings_.max_age);
  if (is_jump) HIPCV_TRY(report(counter_.end_tracks(zones::Reason::reset), element));
  // After a seek that lands inside a frame, that frame starts before the segment.
  pts_ = segment.format == GST_FORMAT_TIME
             ? gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, std::max(buffer->pts, segment.start))
             : buffer->pts;

  Detections all = received_detections(element, buffer.get(), size);
  const Regions selected = select_regions(all, settings_.roi_label, element);
  const std::vector<zones::Sighting> sightings = sightings_among(selected, element);
  HIPCV_TRY(report(counter_.advance(settings_, step, sightings), element));

  if (std::exchange(has_new_zones_, false)) warn_of_unseen_zones(size, element);
  has_seen_ids_ = has_seen_ids_ || !sightings.empty();
  if (!has_seen_ids_ && !selected.empty() && ++frames_without_ids_ == kFramesToWaitForIds) {
    warn_of_missing_ids(element);
  }
  if (settings_.filter) drop_outsiders(buffer, selected, all, size);
  return {};
}

Status ZoneWatch::end_tracks(zones::Reason reason, Element& element) {
  clock_ = {};
  if (reason == zones::Reason::end) warn_of_missing_ids(element);
  // A stream that has stopped on a full disk has had its error.
  const bool has_failed = log_.has_failed();
  const Status written = report(counter_.end_tracks(reason), element);
  return has_failed ? Status() : written;
}

Status ZoneWatch::report(std::span<const zones::Event> events, Element& element) {
  std::vector<Owned<GstStructure>> messages;
  for (const zones::Event& event : events) {
    messages.push_back(
        fields_of_event(event, counter_.given().list[event.zone].name, settings_.source, pts_));
    log_.add(messages.back().get());
  }
  // The file comes first, so that an application that gets a message can find its line.
  const Status written = log_.flush();
  if (!settings_.posts_messages) return written;
  GstElement* sender = element.element();
  for (Owned<GstStructure>& fields : messages) {
    gst_element_post_message(sender, gst_message_new_element(GST_OBJECT(sender), fields.release()));
  }
  return written;
}

void ZoneWatch::warn_of_unseen_zones(Size size, Element& element) const {
  for (const zones::Zone& zone : counter_.zones()) {
    const RectF bounds = zone.bounds();
    if (bounds.x > size.width || bounds.y > size.height || bounds.right() < 0 || bounds.bottom() < 0) {
      element.warn_once(
          fail("the zone \"", zone.name, "\" lies outside the ", size.width, 'x', size.height, " frame")
              .message);
    } else if (bounds.right() <= 1 && bounds.bottom() <= 1 && counter_.given().size.x == 0) {
      element.warn_once(fail("the zone \"", zone.name, "\" looks like fractions of the frame. Give it in ",
                             R"(pixels, or in a zone file with "width": 1 and "height": 1)")
                            .message);
    }
  }
}

void ZoneWatch::warn_of_missing_ids(Element& element) {
  const bool only_filters = settings_.filter && !settings_.draw && settings_.events.empty();
  if (has_seen_ids_ || std::exchange(frames_without_ids_, 0) == 0 || only_filters) return;
  element.warn_once(
      "no detection has a track id, so nothing is counted. Put hipcvtrack before this element, or lower its "
      "high-threshold");
}

void ZoneWatch::drop_outsiders(Owned<GstBuffer>& buffer, const Regions& selected, Detections& all,
                               Size size) const {
  std::vector<int> outsiders;
  for (const Region& region : selected) {
    if (!counter_.is_in_a_polygon(settings_.anchor_of(region.exact))) outsiders.push_back(region.index);
  }
  if (outsiders.empty()) return;
  if (!gst_buffer_is_writable(buffer.get())) {
    buffer = borrow_frame(buffer.get());
    all.regions = detections_of(buffer.get(), size).regions;
  }
  for (const int index : outsiders) all.regions.at(index).is_dropped = true;
  prune_regions(all.regions, buffer.get());
  record_detections(all, buffer.get(), size);
}

}  // namespace hipcv::gst
