#include "kernels/analysis/zones/counter.hpp"

#include <cmath>
#include <utility>

namespace hipcv::zones {
namespace {

/// Even a tiny box must be this many pixels from a border to be clear of it.
constexpr double kLeastClearance = 4;

/// Returns a number whose sign tells on which side of the line through `from` and `to` a point lies.
double turn_of(Point from, Point to, Point point) {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/// Returns a box of this one's size around an anchor, since that is how far the anchor may be in doubt.
RectF doubt_around(Point anchor, const RectF& box) {
  const double across = std::max(box.width / 2, kLeastClearance);
  const double down = std::max(box.height / 2, kLeastClearance);
  return {anchor.x - across, anchor.y - down, 2 * across, 2 * down};
}

/// Returns whether the endless line through two points meets a box.
bool line_meets(Point from, Point to, const RectF& box) {
  const double turn = turn_of(from, to, {box.x + box.width / 2, box.y + box.height / 2});
  return 2 * std::abs(turn) <= std::abs(to.x - from.x) * box.height + std::abs(to.y - from.y) * box.width;
}

bool boxes_meet(const RectF& a, const RectF& b) {
  return a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom();
}

bool outline_meets(const Zone& polygon, const RectF& box) {
  for (Point from = polygon.points.back(); const Point to : polygon.points) {
    if (boxes_meet(enclose(RectF{from.x, from.y}, RectF{to.x, to.y}), box) && line_meets(from, to, box)) {
      return true;
    }
    from = to;
  }
  return false;
}

/// Returns whether a point is below a level line, or to the right of an upright one.
bool is_past(const Zone& line, Point point) {
  const Point from = line.points[0];
  const Point to = line.points[1];
  const bool is_in_order = directions_of(line)[0] == Direction::down ? from.x < to.x : from.y > to.y;
  return (is_in_order ? turn_of(from, to, point) : turn_of(to, from, point)) >= 0;
}

}  // namespace

std::array<Direction, 2> directions_of(const Zone& line) {
  const RectF bounds =
      enclose(RectF{line.points[0].x, line.points[0].y}, {line.points[1].x, line.points[1].y});
  if (bounds.width >= bounds.height) return {Direction::down, Direction::up};
  return {Direction::right, Direction::left};
}

const char* name_of(Direction direction) {
  return std::array{"down", "up", "right", "left"}.at(static_cast<std::size_t>(direction));
}

const char* name_of(Event::Type type) {
  return std::array{"cross", "enter", "leave", "dwell"}.at(static_cast<std::size_t>(type));
}

const char* name_of(Reason reason) {
  return std::array{"moved", "lost", "reset", "end"}.at(static_cast<std::size_t>(reason));
}

void Counter::set_zones(Zones zones) {
  std::vector<Tally> tallies(zones.list.size());
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const auto same = std::ranges::find(given_.list, zones.list[i].name, &Zone::name);
    if (same == given_.list.end() || same->kind != zones.list[i].kind) continue;
    const Tally& old = tallies_[same - given_.list.begin()];
    tallies[i] = {old.crossings, old.entries};
  }
  given_ = std::move(zones);
  tallies_ = std::move(tallies);
  objects_.clear();
  placed_.clear();
}

void Counter::place_zones(const tracking::Step& step) {
  if (first_size_ == Size{}) first_size_ = step.frame;
  const Point factors = given_.size.x > 0
                            ? Point{step.frame.width / given_.size.x, step.frame.height / given_.size.y}
                            : step.stretch_from(first_size_);
  std::vector<Zone> placed = given_.list;
  bounds_.clear();
  for (Zone& zone : placed) {
    for (Point& point : zone.points) point = {point.x * factors.x, point.y * factors.y};
    bounds_.push_back(zone.bounds());
  }

  const Point stretch = step.stretch_from(std::exchange(size_, step.frame));
  for (auto& [track, object] : objects_) {
    object.anchor = {object.anchor.x * stretch.x, object.anchor.y * stretch.y};
  }
  // A slanting line may turn from level to upright in a frame of another shape, and its sides may then swap.
  for (std::size_t i = 0; i < placed_.size(); ++i) {
    const auto is_corner_past = [](const Zone& line) {
      const Point from = line.points[0];
      const Point to = line.points[1];
      return is_past(line, {from.x + from.y - to.y, from.y + to.x - from.x});
    };
    if (placed[i].kind != Kind::line || is_corner_past(placed[i]) == is_corner_past(placed_[i])) continue;
    std::swap(tallies_[i].crossings[0], tallies_[i].crossings[1]);
    for (auto& [track, object] : objects_) object.standings[i].side = !object.standings[i].side;
  }
  placed_ = std::move(placed);
}

std::vector<Event> Counter::advance(const Params& params, const tracking::Step& step,
                                    std::span<const Sighting> sightings) {
  if (placed_.empty() || step.frame != size_) place_zones(step);
  now_ += step.seconds;
  ++frame_;
  for (const Sighting& sighting : sightings) {
    const auto entry =
        sighting.is_predicted ? objects_.find(sighting.track) : objects_.try_emplace(sighting.track).first;
    if (entry == objects_.end()) continue;
    Object& object = entry->second;
    if (!sighting.is_predicted && object.moved_in != frame_) move(*entry, sighting, params);
    object.present_in = frame_;
    if (!sighting.is_predicted) object.absence = {};
  }
  for (auto entry = objects_.begin(); entry != objects_.end();) {
    Object& object = entry->second;
    if (object.moved_in != frame_) object.absence.add(step);
    const bool is_lost = object.present_in != frame_ && object.absence.exceeds(params.max_age);
    entry = is_lost ? end_track(entry, Reason::lost) : std::next(entry);
  }
  if (objects_.size() > kMaxTracks) end_oldest_tracks();
  return std::exchange(events_, {});
}

void Counter::move(Objects::value_type& entry, const Sighting& sighting, const Params& params) {
  Object& object = entry.second;
  // This is Boyer and Moore's vote, which finds any majority in fixed memory.
  if (object.label_lead == 0) object.label = sighting.label;
  object.label_lead += object.label == sighting.label ? 1 : -1;
  object.seen = now_;
  object.standings.resize(placed_.size());

  const Point anchor = params.anchor_of(sighting.box);
  const RectF doubt = doubt_around(anchor, sighting.box);
  for (std::size_t zone = 0; zone < placed_.size(); ++zone) {
    if (placed_[zone].kind == Kind::polygon) {
      follow_polygon(zone, entry, anchor, doubt, params.dwell_time);
    } else if (object.moved_in == 0) {
      object.standings[zone].side = is_past(placed_[zone], anchor);
    } else {
      follow_line(zone, entry, anchor, doubt);
    }
  }
  object.anchor = anchor;
  object.moved_in = frame_;
}

void Counter::follow_line(std::size_t zone, Objects::value_type& entry, Point anchor, const RectF& doubt) {
  const Zone& line = placed_[zone];
  const Point before = entry.second.anchor;
  Standing& standing = entry.second.standings[zone];
  const bool side = is_past(line, anchor);
  if (side != is_past(line, before)) {
    standing.went_through =
        turn_of(before, anchor, line.points[0]) * turn_of(before, anchor, line.points[1]) <= 0;
  }
  const bool is_clear = !line_meets(line.points[0], line.points[1], doubt);
  standing.may_change = standing.may_change || is_clear;
  if (side == standing.side || !standing.may_change) return;
  standing.side = side;
  if (!standing.went_through) return;
  standing.may_change = is_clear;
  const std::size_t way = side ? 0 : 1;
  events_.push_back({Event::Type::cross, zone, entry.first, entry.second.label,
                     ++tallies_[zone].crossings[way], 0, directions_of(line)[way]});
}

void Counter::follow_polygon(std::size_t zone, Objects::value_type& entry, Point anchor, const RectF& doubt,
                             double dwell_time) {
  const Zone& polygon = placed_[zone];
  Standing& standing = entry.second.standings[zone];
  const bool is_near = boxes_meet(bounds_[zone], doubt);
  const bool is_inside = is_near && polygon.contains(anchor);
  const bool has_changed = is_inside != standing.side;
  if (has_changed || !standing.may_change) {
    const bool is_clear = !is_near || !outline_meets(polygon, doubt);
    if (has_changed && (standing.may_change || is_clear)) {
      if (is_inside) standing = {.entered = now_};
      standing.side = is_inside;
      add_polygon_event(is_inside ? Event::Type::enter : Event::Type::leave, zone, entry);
    }
    standing.may_change = is_clear;
  }
  constexpr double kRounding = 1e-6;
  if (standing.side && dwell_time > 0 && now_ - standing.entered + kRounding >= dwell_time &&
      !std::exchange(standing.has_dwelt, true)) {
    add_polygon_event(Event::Type::dwell, zone, entry);
  }
}

void Counter::add_polygon_event(Event::Type type, std::size_t zone, const Objects::value_type& entry,
                                Reason reason) {
  Tally& tally = tallies_[zone];
  if (type == Event::Type::enter) ++tally.entries;
  tally.occupancy += type == Event::Type::enter ? 1 : type == Event::Type::leave ? -1 : 0;
  const Object& object = entry.second;
  events_.push_back({.type = type,
                     .zone = zone,
                     .track = entry.first,
                     .label = object.label,
                     .count = tally.entries,
                     .occupancy = tally.occupancy,
                     .reason = reason,
                     .dwell = object.seen - object.standings[zone].entered});
}

Counter::Objects::iterator Counter::end_track(Objects::iterator entry, Reason reason) {
  const std::vector<Standing>& standings = entry->second.standings;
  for (std::size_t zone = 0; zone < standings.size(); ++zone) {
    if (placed_[zone].kind == Kind::polygon && standings[zone].side) {
      add_polygon_event(Event::Type::leave, zone, *entry, reason);
    }
  }
  return objects_.erase(entry);
}

void Counter::end_oldest_tracks() {
  std::vector<Objects::iterator> entries;
  for (auto entry = objects_.begin(); entry != objects_.end(); ++entry) entries.push_back(entry);
  std::ranges::sort(entries, {},
                    [](Objects::iterator entry) { return std::pair(entry->second.moved_in, entry->first); });
  for (const auto entry : std::span(entries).first(entries.size() - kMaxTracks)) {
    end_track(entry, Reason::lost);
  }
}

std::vector<Event> Counter::end_tracks(Reason reason) {
  while (!objects_.empty()) end_track(objects_.begin(), reason);
  return std::exchange(events_, {});
}

bool Counter::is_in_a_polygon(Point point) const {
  for (std::size_t i = 0; i < placed_.size(); ++i) {
    const Zone& zone = placed_[i];
    if (zone.kind == Kind::polygon && boxes_meet(bounds_[i], {point.x, point.y}) && zone.contains(point)) {
      return true;
    }
  }
  return false;
}

}  // namespace hipcv::zones
