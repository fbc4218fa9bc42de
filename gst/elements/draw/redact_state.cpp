#include "gst/elements/draw/redact_state.hpp"

#include "gst/base/detections/details.hpp"
#include "kernels/draw/redact/silhouette.hpp"

namespace hipcv::gst {
namespace {

/// A frame's further detections count as having no mask.
constexpr int kMostMasks = 1000;

/// A frame's further detections give no warning about skipped frames.
constexpr std::size_t kMostChecked = 1000;

using Sightings = std::span<const redact::LeadBoxes::Sighting>;

Sightings checked_among(Sightings all) { return all.first(std::min(all.size(), kMostChecked)); }

bool meets_any(const Rect& box, std::span<const Rect> others) {
  return std::ranges::any_of(others, [&](const Rect& other) { return !intersect(box, other).empty(); });
}

/// Returns whether one of `others` has the sighting's label, and overlaps it.
bool is_among(const redact::LeadBoxes::Sighting& sighting, Sightings others) {
  return std::ranges::any_of(others, [&](const redact::LeadBoxes::Sighting& other) {
    return other.label == sighting.label && !intersect(sighting.box, other.box).empty();
  });
}

/// An ellipse is fitted to the uncut box, unless with `invert` that would reveal more than the detection.
Rect redacted_box_of(const Region& region, const RedactSettings& settings, Size size) {
  const Rect frame{0, 0, size.width, size.height};
  const Rect uncut = enclose(region.uncut.pixels(), region.reach);
  const bool may_use_uncut = !settings.invert || intersect(uncut, frame) == intersect(region.reach, frame);
  return settings.shape == redact::Shape::ellipse && may_use_uncut ? uncut : region.reach;
}

/// A mask that misses the middle of its box has been left behind by something that moved the box.
std::optional<Mask> usable_mask_of(const Region& region) {
  std::optional<Mask> mask = mask_of(region);
  const Rect& box = region.box;
  if (mask && !mask->place.pixels().contains(box.x + box.width / 2, box.y + box.height / 2)) mask.reset();
  return mask;
}

/// Returns the box that hides an object of this size, wherever in `room` it is.
Rect box_for_any_place(const Rect& room, Size object, const RedactSettings& settings) {
  return settings.shape == redact::Shape::ellipse ? redact::ellipse_for_any_place(room, object) : room;
}

}  // namespace

void RedactState::ReadFrame::add(const Region& region) {
  const bool uses_masks = settings->shape == redact::Shape::mask;
  Rect box = redacted_box_of(region, *settings, size);
  if (const std::optional<RectF> possible = possible_box_of(region)) {
    // A prediction's mask could only be an earlier frame's, so it is not used.
    if (settings->invert && uses_masks) return;
    if (!settings->invert) {
      box = box_for_any_place(enclose(possible->pixels(), box), {box.width, box.height}, *settings);
    }
    predictions.push_back(box);
    return boxes.push_back(box);
  }
  if (std::optional<Mask> mask =
          uses_masks && mask_count < kMostMasks ? usable_mask_of(region) : std::nullopt) {
    ++mask_count;
    std::optional<redact::Silhouette> silhouette =
        settings->invert && settings->margin == 0 ? redact::exact_silhouette(std::move(*mask), size)
                                                  : redact::grown_silhouette(*mask, settings->margin, size);
    if (!silhouette) return;
    box = silhouette->box;
    masks.resize(boxes.size());
    masks.push_back(std::move(silhouette->weights));
  }
  boxes.push_back(box);
  if (!box.empty()) sightings.push_back({box, region.track(), region.type});
}

void RedactState::read(GstBuffer* buffer, Size size, std::shared_ptr<const RedactSettings> settings,
                       Element& element) {
  const Detections detections = received_detections(element, buffer, size);
  Regions regions = select_regions(detections, settings->roi_label, element);
  labels_.note(detections.regions, !regions.empty(), settings->roi_label, element);

  ReadFrame frame{std::move(settings), size, was_skipped(buffer), has_examined_,
                  regions.size() > kMaxRegions};
  has_examined_ = has_examined_ || !frame.is_skipped;
  has_seen_skips_ = has_seen_skips_ || frame.is_skipped;
  if (frame.has_too_many) regions.clear();
  for (const Region& region : regions) frame.add(region);
  if (const int delay = frame.settings->delay(); delay > 0) lead_.push(frame.sightings, size, delay);
  waiting_.push_back(std::move(frame));
}

void RedactState::advance(bool is_draining, Element& element) {
  current_ = std::move(waiting_.front());
  waiting_.pop_front();
  const RedactSettings& settings = *current_.settings;
  if (current_.has_too_many) {
    held_.advance_past_limit(settings.hold);
  } else {
    held_.advance(current_.boxes, current_.size, settings.hold, settings.margin, current_.masks);
  }
  boxes_ = held_.boxes();
  is_past_limit_ = held_.hides_everything() || std::ranges::any_of(waiting_, &ReadFrame::has_too_many);
  if (settings.delay() > 0) add_lead_boxes();
  hides_everything_ = is_past_limit_ || is_unwatched(is_draining);
  if (!settings.invert) warn_of_gaps(element);
  update_polygon(element);
}

void RedactState::add_lead_boxes() {
  const auto rooms = lead_.pop(kMaxRegions);
  is_past_limit_ = is_past_limit_ || !rooms;
  if (!rooms) return;
  for (const auto& [room, object] : *rooms) {
    boxes_.push_back(box_for_any_place(room, object, *current_.settings));
  }
}

bool RedactState::is_unwatched(bool is_draining) const {
  return current_.is_skipped && !current_.settings->invert && (!current_.follows_examined || is_draining) &&
         std::ranges::all_of(waiting_, &ReadFrame::is_skipped);
}

void RedactState::warn_of_gaps(Element& element) {
  const bool is_bare = boxes_.empty() && !hides_everything_;
  if (std::exchange(has_forgotten_, false) && is_bare && !has_seen_skips_) {
    element.warn_once(
        "after a seek there are no boxes to hold, and the detector does not give them on every "
        "frame, so the first frames may show what should be hidden");
  }
  gap_.resize(current_.size);
  if (current_.is_skipped) {
    check_skipped_frame(element);
  } else {
    check_examined_frame(element);
  }
}

void RedactState::Gap::resize(Size next) {
  if (size == next) return;
  const Size old = std::exchange(size, next);
  const auto scale = [&](Rect& box) {
    box = transformed(RectF::of(box), Matrix3::placing(old, {0, 0, next.width, next.height})).pixels();
  };
  for (redact::LeadBoxes::Sighting& sighting : before) scale(sighting.box);
  for (redact::LeadBoxes::Sighting& sighting : unled) scale(sighting.box);
  for (Rect& box : latest) scale(box);
}

void RedactState::check_skipped_frame(Element& element) {
  ++gap_.frames;
  gap_.latest = current_.predictions;
  if (hides_everything_) return;
  ++gap_.shown_frames;
  const std::span<const Rect> lead_boxes = std::span(boxes_).subspan(held_.boxes().size());
  // Once a box from `lead` has met an object, later ones carry it on to its next detection.
  std::erase_if(gap_.unled, [&](const auto& sighting) { return meets_any(sighting.box, lead_boxes); });
  const auto is_followed = [&](const redact::LeadBoxes::Sighting& sighting) {
    return meets_any(sighting.box, current_.predictions) || is_among(sighting, current_.sightings);
  };
  if (std::ranges::all_of(gap_.unled, is_followed)) return;
  if (gap_.frames > current_.settings->hold) {
    element.warn_once(
        "the detector skips more frames than hold covers, so they may show what should be hidden. Put "
        "hipcvtrack after the detector, or raise hold");
  } else if (current_.predictions.empty()) {
    element.warn_once(
        "the detector skips frames, and a held box stays still, so an object that moves may show. Put "
        "hipcvtrack after the detector");
  }
}

void RedactState::check_examined_frame(Element& element) {
  const Sightings checked = checked_among(current_.sightings);
  const auto is_known = [&](const redact::LeadBoxes::Sighting& sighting) {
    return meets_any(sighting.box, gap_.latest) || is_among(sighting, gap_.before);
  };
  if (gap_.shown_frames > current_.settings->lead && !std::ranges::all_of(checked, is_known)) {
    element.warn_once(
        "an object has appeared after more skipped frames than lead covers, so they may show it. Set lead to "
        "at least the detector's interval");
  }
  gap_ = {current_.size, current_.sightings, {checked.begin(), checked.end()}};
}

void RedactState::update_polygon(Element& element) {
  const std::vector<double>& coordinates = current_.settings->polygon;
  const Size size = current_.size;
  if (coordinates == polygon_coordinates_ && (coordinates.empty() || size == polygon_frame_)) return;
  if (coordinates == polygon_coordinates_) {
    element.warn_once(
        "the frame's size has changed and polygon has not, so it may no longer cover what it should");
  }
  polygon_ = coordinates.empty()
                 ? nullptr
                 : std::make_shared<const redact::Polygon>(redact::Polygon::of(coordinates, size));
  polygon_coordinates_ = coordinates;
  polygon_frame_ = size;
  if (polygon_ && polygon_->area.empty()) {
    element.warn_once(
        fail("polygon lies outside the ", size.width, "x", size.height, " frame, so it hides nothing")
            .message);
  }
}

redact::Work RedactState::current_work(const Layout& layout, Element& element) {
  const RedactSettings& settings = *current_.settings;
  std::optional<redact::Work> work;
  if (!hides_everything_) work = redact::work_for(settings, boxes_, layout, {held_.masks(), polygon_});
  if (is_past_limit_ || (!work && !hides_everything_)) {
    element.warn_once(fail("a frame has more than ", kMaxRegions,
                           " regions, or too many with those held, so all of it is hidden")
                          .message);
  }
  return work ? std::move(*work) : redact::whole_frame_work(settings, layout);
}

void RedactState::discard_waiting() {
  waiting_.clear();
  lead_.clear();
}

void RedactState::interrupt(GstEventType cause) {
  if (cause == GST_EVENT_EOS) return labels_.report();
  has_forgotten_ = has_forgotten_ || (cause == GST_EVENT_FLUSH_STOP && held_.has_bridged_a_gap());
  held_.forget();
  has_examined_ = false;
  gap_ = {};
}

}  // namespace hipcv::gst
