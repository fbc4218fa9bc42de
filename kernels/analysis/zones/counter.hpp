// Turns the paths of tracked objects into events: crossing a line, and entering and leaving a polygon.
//
// An object changes sides as soon as its anchor does. It cannot change again until its whole box has been
// clear of the border, so a box that jitters on a border counts once.
#pragma once

#include <array>
#include <map>

#include "kernels/analysis/tracking/step.hpp"
#include "kernels/analysis/zones/zones.hpp"

namespace hipcv::zones {

/// Past this many tracks, those that have gone unseen for longest end.
inline constexpr std::size_t kMaxTracks = 20000;

enum class Anchor : std::uint8_t { center, bottom };

struct Params {
  Anchor anchor = Anchor::center;
  int max_age = 45;       ///< In frame periods, from a track's first miss
  double dwell_time = 0;  ///< The stay, in seconds, that gives a dwell event. 0 is never.

  Point anchor_of(const RectF& box) const {
    return {box.x + box.width / 2, anchor == Anchor::bottom ? box.bottom() : box.y + box.height / 2};
  }
};

struct Sighting {
  std::int64_t track;
  RectF box;
  std::uint32_t label = 0;
  bool is_predicted = false;  ///< A prediction keeps a track alive, and does not move it
};

enum class Direction : std::uint8_t { down, up, right, left };

/// Why an object has left a polygon.
enum class Reason : std::uint8_t { moved, lost, reset, end };

struct Event {
  enum class Type : std::uint8_t { cross, enter, leave, dwell };

  Type type;
  std::size_t zone;
  std::int64_t track;
  std::uint32_t label;     ///< The label that most of the track's sightings had, if one did
  std::int64_t count = 0;  ///< The crossings so far in this direction, or the entries so far
  std::int64_t occupancy = 0;
  Direction direction = Direction::down;
  Reason reason = Reason::moved;
  double dwell = 0;  ///< In seconds, from entering until the object was last seen
};

struct Tally {
  std::array<std::int64_t, 2> crossings{};  ///< In the order of directions_of()
  std::int64_t entries = 0;
  std::int64_t occupancy = 0;
};

/// Returns down and up for a line that is nearer to level than to upright, and otherwise right and left.
std::array<Direction, 2> directions_of(const Zone& line);

// These are the words that events use.
const char* name_of(Event::Type type);
const char* name_of(Direction direction);
const char* name_of(Reason reason);

class Counter {
 public:
  /// Takes new zones, and forgets every track, so call end_tracks() first. A zone of the same name and kind
  /// keeps its counts. Zones with no size are on the first frame that has been or will be seen.
  void set_zones(Zones zones);

  /// Takes a frame's objects. Of several with one track id, the first counts.
  std::vector<Event> advance(const Params& params, const tracking::Step& step,
                             std::span<const Sighting> sightings);

  /// Makes every object leave. The counts stay.
  std::vector<Event> end_tracks(Reason reason);

  const Zones& given() const { return given_; }

  /// Returns the zones in the pixels of the last frame.
  std::span<const Zone> zones() const { return placed_; }
  std::span<const Tally> tallies() const { return tallies_; }
  std::size_t size() const { return objects_.size(); }

  bool is_in_a_polygon(Point point) const;

 private:
  /// Where an object stands with one zone.
  struct Standing {
    double entered = 0;
    bool side = false;  ///< Inside a polygon, or on the side that a line's first direction leads to
    bool may_change = true;
    bool went_through = false;  ///< It last passed the line between the line's ends, and not beyond them
    bool has_dwelt = false;
  };

  struct Object {
    Point anchor;
    double seen = 0;               ///< The time of the last sighting that was not a prediction
    std::uint64_t moved_in = 0;    ///< The frame of that sighting, counted from 1
    std::uint64_t present_in = 0;  ///< The last frame with a sighting of either kind
    tracking::Absence absence;
    std::uint32_t label = 0;
    std::int64_t label_lead = 0;
    std::vector<Standing> standings;
  };

  using Objects = std::map<std::int64_t, Object>;

  void place_zones(const tracking::Step& step);
  void move(Objects::value_type& entry, const Sighting& sighting, const Params& params);
  void follow_line(std::size_t zone, Objects::value_type& entry, Point anchor, const RectF& doubt);
  void follow_polygon(std::size_t zone, Objects::value_type& entry, Point anchor, const RectF& doubt,
                      double dwell_time);
  void add_polygon_event(Event::Type type, std::size_t zone, const Objects::value_type& entry,
                         Reason reason = Reason::moved);
  Objects::iterator end_track(Objects::iterator entry, Reason reason);
  void end_oldest_tracks();

  Zones given_;
  std::vector<Zone> placed_;
  std::vector<RectF> bounds_;
  std::vector<Tally> tallies_;
  Size first_size_;
  Size size_;
  Objects objects_;
  double now_ = 0;  ///< In seconds
  std::uint64_t frame_ = 0;
  std::vector<Event> events_;
};

}  // namespace hipcv::zones
