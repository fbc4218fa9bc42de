// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76, 222,20,66,156>" ! hipcvtrack
//     ! hipcvboxes ! fakesink
#include <set>

#include "gst/base/annotator.hpp"
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"
#include "gst/elements/tracking/step_clock.hpp"
#include "kernels/analysis/tracking/tracking.hpp"

namespace hipcv::gst {
namespace {

struct TrackerState final : StreamState {
  StepClock clock;
  tracking::Tracker tracker;
  bool has_forgotten = false;  ///< Tracks have ended since the last frame

  /// The labels of boxes with no confidence in which a detector has found something.
  std::set<GQuark> search_labels;

  void learn_search_labels(const Regions& regions) {
    std::set<int> parents;
    for (const Region& region : regions) {
      if (region.meta != nullptr && region.meta->parent_id > 0) parents.insert(region.meta->parent_id);
    }
    for (const Region& region : regions) {
      if (!parents.contains(region.id) || region.stated_confidence()) continue;
      if (search_labels.insert(region.type).second) tracker.end_tracks_of(region.type);
    }
  }

  bool is_search_area(const Region& region) const {
    return search_labels.contains(region.type) && !region.stated_confidence();
  }

  void end_tracks() {
    has_forgotten = has_forgotten || tracker.size() > 0;
    tracker.reset();
  }

  void interrupt(GstEventType /*cause*/) override {
    clock = {};
    end_tracks();
  }
};

tracking::Detection as_detection(const Region& region) {
  return {region.exact,
          region.stated_confidence(),
          region.type,
          region.track().has_value(),
          {keypoints_of(region), attributes_of(region), embedding_of(region), mask_of(region)}};
}

/// Gives a detection its track's id, and any attributes that only the track has.
void label_with_track(Region& region, GstBuffer* buffer, const tracking::Detection& detection,
                      const tracking::Track& track) {
  if (track.is_confirmed()) assign_track(region, buffer, track.id);
  const std::vector<Attribute>& known = track.last.details.attributes;
  if (known.size() > detection.details.attributes.size()) add_details(region, buffer, {.attributes = known});
}

void add_prediction(const tracking::Prediction& prediction, GstBuffer* buffer, Regions& regions) {
  const tracking::Track& track = *prediction.track;
  const char* label = track.label != 0 ? g_quark_to_string(track.label) : "";
  std::optional<Region> region = add_detection(buffer, prediction.box, label, track.last.confidence);
  if (!region) return;
  if (track.is_confirmed()) assign_track(*region, buffer, track.id);
  mark_predicted(*region, buffer, prediction.possible);
  add_details(*region, buffer, prediction.details());
  regions.push_back(*region);
}

bool is_prediction(const Region& region) { return possible_box_of(region).has_value(); }

/// Removes the predictions among `chosen` from the frame. If there are any, no earlier region stays valid.
bool drop_predictions(const Regions& chosen, Detections& all, const AnnotatedFrame& frame) {
  if (std::ranges::none_of(chosen, is_prediction)) return false;
  for (const Region& region : chosen) all.regions[region.index].is_dropped = is_prediction(region);
  prune_regions(all.regions, frame.buffer);
  record_detections(all, frame.buffer, frame.size);
  all.regions = detections_of(frame.buffer, frame.size).regions;
  return true;
}

struct TrackSettings final : Annotation, tracking::Params {
  static constexpr About kAbout{"hipcvtrack", "GstHipCvTrack", "Track objects", "Filter/Metadata/Video",
                                "Tracks detected objects from frame to frame, gives each an id, and predicts "
                                "its box on frames where it was not detected"};

  bool predict = true;
  std::string roi_label;

  static Properties properties() {
    constexpr int kMostHits = 1000;
    return {number("max-age", &Params::max_age, 0, tracking::kLongestAge,
                   "How many frames a track survives after the detector first misses its object. Skipped "
                   "frames are not misses"),
            number("min-hits", &Params::min_hits, 1, kMostHits,
                   "How many detections an object needs to get an id; the last must reach high-threshold. On "
                   "the first frame, one is enough"),
            number("high-threshold", &Params::high_threshold, 0, 1,
                   "Confidence that a detection needs to give an object its id. Weaker ones can only "
                   "continue a track. A detection with no confidence passes"),
            number("low-threshold", &Params::low_threshold, 0, 1,
                   "Detections with less confidence than this pass through untracked. To make use of weak "
                   "detections, lower the detector's own threshold too"),
            flag("predict", &TrackSettings::predict,
                 "Attach a predicted box when the detector skips a frame or misses a tracked object"),
            text("roi-label", &TrackSettings::roi_label,
                 "Track only detections that have one of these comma-separated labels (* = all; unset = all "
                 "but areas that a second detector has searched, such as those of hipcvmotion)")};
  }

  std::string warning() const override {
    if (low_threshold <= high_threshold) return {};
    return "low-threshold is above high-threshold, so it has no effect";
  }

  Regions regions_to_track(const Detections& all, TrackerState& state, Element& element) const {
    Regions regions = select_regions(all, roi_label, element);
    if (!roi_label.empty()) return regions;
    state.learn_search_labels(regions);
    std::erase_if(regions, [&](const Region& region) { return state.is_search_area(region); });
    return regions;
  }

  Status annotate(const AnnotatedFrame& frame) const override {
    auto& state = frame.element.state<TrackerState>();
    const auto [step, is_jump] =
        state.clock.read(frame.buffer, frame.size, frame.video, frame.segment, max_age);
    if (is_jump) state.end_tracks();
    if (std::exchange(state.has_forgotten, false) && step.was_skipped && predict) {
      frame.element.warn_once(
          "the detector skipped the frame after a seek or a long gap, so nothing is predicted, or hidden, "
          "until it next runs");
    }

    Detections all = received_detections(frame.element, frame.buffer, frame.size);
    Regions regions = regions_to_track(all, state, frame.element);
    // Another tracker's predictions are not evidence, and ours take their place.
    if (predict && drop_predictions(regions, all, frame)) {
      regions = regions_to_track(all, state, frame.element);
    }
    std::erase_if(regions, is_prediction);
    cut_to_limit(regions, frame.element, "are not tracked");
    std::vector<tracking::Detection> detections;
    detections.reserve(regions.size());
    std::ranges::transform(regions, std::back_inserter(detections), as_detection);

    const std::vector<const tracking::Track*> tracks = state.tracker.advance(*this, step, detections);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      if (tracks[i] == nullptr) continue;
      label_with_track(all.regions[regions[i].index], frame.buffer, detections[i], *tracks[i]);
    }
    if (state.tracker.has_overflowed()) {
      frame.element.warn_once(
          fail("there are more than ", tracking::kMaxTracks, " tracks, so those unseen for longest end early")
              .message);
    }
    if (predict) {
      for (const tracking::Prediction& prediction : state.tracker.predictions()) {
        add_prediction(prediction, frame.buffer, all.regions);
      }
    }
    if (!all.regions.empty() || !all.warning.empty()) record_detections(all, frame.buffer, frame.size);
    return {};
  }
};

const Registration kTrackElement(register_element<TrackSettings>);

}  // namespace
}  // namespace hipcv::gst
