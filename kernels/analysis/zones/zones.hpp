// Named lines and polygons, and their geometry.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"
#include "common/result.hpp"

namespace hipcv::zones {

inline constexpr std::size_t kMaxZones = 64;
inline constexpr std::size_t kMaxPoints = 256;  ///< In one polygon
inline constexpr std::size_t kMaxNameBytes = 256;
inline constexpr double kFarthestPoint = 1e6;

enum class Kind : std::uint8_t { line, polygon };

struct Zone {
  std::string name;
  Kind kind = Kind::line;
  std::vector<Point> points;

  /// Returns whether a point is inside a polygon, by the even-odd rule.
  bool contains(Point point) const;

  /// Returns the smallest box that holds the zone.
  RectF bounds() const;

  bool operator==(const Zone& other) const;
};

struct Zones {
  std::vector<Zone> list;
  Point size{};  ///< The size of the frame that the points are on, or zero if that is not stated

  bool operator==(const Zones& other) const {
    return list == other.list && size.x == other.size.x && size.y == other.size.y;
  }
};

/// Makes a zone of x1, y1, x2, y2 and so on. An error reads on from the zone's name, as in "has 3 numbers".
Result<Zone> make_zone(std::string name, Kind kind, std::span<const double> numbers);

/// Fails if there are too many zones, or two of one name.
Status check_zones(std::span<const Zone> zones);

/// Reads a JSON zone file, as docs/tracking.md describes it.
Result<Zones> read_zones(const std::string& path);

}  // namespace hipcv::zones
