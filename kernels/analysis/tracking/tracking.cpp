#include "kernels/analysis/tracking/tracking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/analysis/tracking/matching.hpp"

namespace hipcv::tracking {
namespace {

/// A track whose prediction has left the frame ends after it has been missed for this many frames.
constexpr int kMaxAgeOutside = 5;

/// Returns the frame's area, or a vast one if its size is not known.
RectF area_of(Size frame) {
  constexpr double kVast = 1 << 28;
  return frame != Size{} ? RectF::of({0, 0, frame.width, frame.height}) : RectF{0, 0, kVast, kVast};
}

Certainty certainty_of(const Detection& detection, const Params& params) {
  const RectF& box = detection.box;
  if (!(box.width >= kOnBoundary && box.height >= kOnBoundary) ||
      !std::isfinite(box.right() + box.bottom())) {
    return Certainty::ignored;
  }
  const double confidence = detection.confidence.value_or(1);
  if (confidence >= params.high_threshold) return Certainty::sure;
  return confidence < params.low_threshold && !detection.needs_id ? Certainty::ignored : Certainty::unsure;
}

/// Returns for how many frames a track may be missed.
int longest_absence_of(const Track& track, const Params& params, Size frame) {
  if (intersect(track.filter.box(), area_of(frame)).empty()) return std::min(params.max_age, kMaxAgeOutside);
  return track.is_confirmed() ? params.max_age : std::min(params.max_age, kMaxAgeUnconfirmed);
}

void note_if_missed(Track& track, const Params& params, const Step& step) {
  if (track.frames_unseen == 0) return;
  track.miss(step);
  track.has_ended = track.absence.exceeds(longest_absence_of(track, params, step.frame));
}

}  // namespace

std::vector<const Track*> Tracker::advance(const Params& params, const Step& step,
                                           std::span<const Detection> detections) {
  const Point stretch = step.stretch_from(frame_);
  frame_ = step.frame;
  // An object that is there from the start has had no earlier frame in which to be found.
  const int min_hits = std::exchange(is_at_start_, false) ? 1 : params.min_hits;
  remove_ended_tracks(detections.size());
  for (Track& track : tracks_) track.predict(step, stretch);

  std::vector<Certainty> certainties(detections.size());
  std::ranges::transform(detections, certainties.begin(),
                         [&](const Detection& detection) { return certainty_of(detection, params); });
  std::vector<Match> matches = match(tracks_, detections, certainties, step);
  std::vector<IdClaim> claims(detections.size());
  for (std::size_t i = 0; i < detections.size(); ++i) {
    if (certainties[i] == Certainty::ignored) continue;
    if (matches[i].track == kUnassigned) {
      matches[i].track = static_cast<int>(tracks_.size());
      tracks_.emplace_back(detections[i], step);
    } else {
      tracks_[matches[i].track].update(detections[i]);
    }
    Track& track = tracks_[matches[i].track];
    if (track.is_confirmed() || detections[i].needs_id) {
      claims[i] = IdClaim::held;
    } else if (!matches[i].is_duplicate) {
      ++track.hits;
      if (certainties[i] == Certainty::sure && track.hits >= min_hits) claims[i] = IdClaim::earned;
    }
  }
  settle_claims(detections, claims);
  for (std::size_t i = 0; i < detections.size(); ++i) {
    if (claims[i] != IdClaim::held) continue;
    if (Track& track = tracks_[matches[i].track]; !track.is_confirmed()) track.id = ++last_id_;
  }

  for (Track& track : tracks_) note_if_missed(track, params, step);

  std::vector<const Track*> result(detections.size());
  std::ranges::transform(matches, result.begin(), [&](const Match& one) {
    return one.track != kUnassigned ? &tracks_[one.track] : nullptr;
  });
  return result;
}

void Tracker::remove_ended_tracks(std::size_t room) {
  std::erase_if(tracks_, [](const Track& track) { return track.has_ended; });
  const auto kept = static_cast<std::ptrdiff_t>(kMaxTracks - std::min(room, kMaxTracks));
  has_overflowed_ = std::ssize(tracks_) > kept;
  if (!has_overflowed_) return;
  std::ranges::nth_element(tracks_, tracks_.begin() + kept, {}, &Track::frames_unseen);
  tracks_.erase(tracks_.begin() + kept, tracks_.end());
}

std::vector<Prediction> Tracker::predictions() const {
  const RectF area = area_of(frame_);
  std::vector<Prediction> found;
  for (const Track& track : tracks_) {
    if ((track.frames_unseen == 0 && track.last.label == track.label) || track.has_ended) continue;
    // The object may have turned back at the frame's edge, so a pixel of its box stays inside.
    RectF box = track.filter.box();
    box.x = std::clamp(box.x, std::min(1 - box.width, 0.0), area.width - 1);
    box.y = std::clamp(box.y, std::min(1 - box.height, 0.0), area.height - 1);
    box = intersect(box, area);
    const RectF possible = intersect(track.possible_box(), area);
    found.push_back({&track, box, possible.empty() ? box : enclose(possible, box)});
  }
  return found;
}

}  // namespace hipcv::tracking
