#include "kernels/draw/redact/lead_boxes.hpp"

#include <cmath>
#include <unordered_map>
#include <utility>

namespace hipcv::redact {
namespace {

/// Past these limits, detections go unmatched. They then count as new objects, which hides more.
constexpr std::size_t kMostOpen = 100000;
constexpr std::size_t kMostComparisons = 10000000;

constexpr double kLeastOverlap = 0.3;

double overlap_of(const Rect& a, const Rect& b) {
  const auto area = [](const Rect& rect) { return 1.0 * rect.width * rect.height; };
  const double shared = area(intersect(a, b));
  return shared == 0 ? 0 : shared / (area(a) + area(b) - shared);
}

RectF with_slack(const Rect& box, double slack, Point shift = {}) {
  return {box.x + shift.x - slack, box.y + shift.y - slack, box.width + 2 * slack, box.height + 2 * slack};
}

Point middle_of(const Rect& box) { return {box.x + box.width / 2.0, box.y + box.height / 2.0}; }

}  // namespace

std::vector<LeadBoxes::Open*> LeadBoxes::match(std::span<const Sighting> sightings) {
  const auto left_of = [](const Open& open) { return open.sighting.box.x; };
  std::ranges::sort(open_, {}, left_of);
  std::vector<Open*> matches(sightings.size());
  std::unordered_map<std::int64_t, Open*> by_track;
  for (Open& open : open_) {
    if (const std::optional<std::int64_t> track = open.sighting.track) by_track[*track] = &open;
  }
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    const std::optional<std::int64_t> track = sightings[i].track;
    const auto same = track ? by_track.find(*track) : by_track.end();
    if (same != by_track.end() && !std::exchange(same->second->is_continued, true)) matches[i] = same->second;
  }
  std::size_t comparisons = 0;
  for (std::size_t i = 0; i < sightings.size() && comparisons < kMostComparisons; ++i) {
    if (matches[i] != nullptr) continue;
    const Sighting& now = sightings[i];
    // A box that starts further left is too wide to overlap this one enough.
    const auto first =
        std::ranges::lower_bound(open_, now.box.x - now.box.width / kLeastOverlap, {}, left_of);
    const std::span near(first, std::ranges::lower_bound(open_, now.box.right(), {}, left_of));
    comparisons += near.size();
    double best = kLeastOverlap;
    for (Open& open : near) {
      const double overlap = open.may_become(now) ? overlap_of(open.sighting.box, now.box) : 0;
      if (overlap >= best) matches[i] = &open;
      best = std::max(best, overlap);
    }
    if (matches[i] != nullptr) matches[i]->is_continued = true;
  }
  return matches;
}

void LeadBoxes::push(std::span<const Sighting> sightings, Size frame, int lead) {
  if (waiting_.empty() || open_.size() > kMostOpen) open_.clear();
  least_step_ = kLeastStep * std::max(frame.width, frame.height);
  const std::int64_t now = oldest_ + std::ssize(waiting_);
  const std::vector<Open*> matches = match(sightings);
  std::vector<Arrival> arrivals;
  std::vector<Open> opened;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    const Rect& box = sightings[i].box;
    const Open* last = matches[i];
    opened.push_back(
        {sightings[i], now, last == nullptr ? static_cast<int>(arrivals.size()) : -1, step_of(box)});
    if (last == nullptr) {
      arrivals.push_back({box, {}, lead});
      continue;
    }
    const auto frames = static_cast<int>(now - last->frame);
    const Point from = middle_of(last->sighting.box);
    const Point velocity{(middle_of(box).x - from.x) / frames, (middle_of(box).y - from.y) / frames};
    const double speed = opened.back().speed = std::hypot(velocity.x, velocity.y);
    if (frames > 1) arrivals.push_back({box, last->sighting.box, frames - 1, std::max(speed, last->speed)});
    if (last->arrival >= 0 && last->frame >= oldest_) {
      waiting_[last->frame - oldest_][last->arrival].velocity = velocity;
    }
  }
  std::erase_if(open_, [&](const Open& open) { return open.is_continued || now - open.frame > lead; });
  open_.insert(open_.end(), opened.begin(), opened.end());
  waiting_.push_back(std::move(arrivals));
}

LeadBoxes::Room LeadBoxes::room_for(const Arrival& arrival, int ahead) const {
  const auto& [box, earlier, frames, speed, velocity] = arrival;
  const Size size{std::max(box.width, earlier.width), std::max(box.height, earlier.height)};
  if (!earlier.empty()) {
    const RectF detour =
        intersect(with_slack(earlier, speed * (frames + 1 - ahead)), with_slack(box, speed * ahead));
    return {enclose(enclose(box, earlier), detour.pixels()), size};
  }
  const double slack = std::min(ahead, kMostSteps) * step_of(box);
  // The object may have changed speed, so the place that its path leads back to has some slack too.
  const RectF back = with_slack(box, slack / 2, {-ahead * velocity.x, -ahead * velocity.y});
  return {enclose(with_slack(box, slack), back).pixels(), size};
}

std::optional<std::vector<LeadBoxes::Room>> LeadBoxes::pop(std::size_t most) {
  waiting_.pop_front();
  ++oldest_;
  std::vector<Room> rooms;
  for (int ahead = 1; ahead <= std::ssize(waiting_); ++ahead) {
    for (const Arrival& arrival : waiting_[ahead - 1]) {
      if (ahead > arrival.frames) continue;
      if (rooms.size() == most) return std::nullopt;
      rooms.push_back(room_for(arrival, ahead));
    }
  }
  return rooms;
}

}  // namespace hipcv::redact
