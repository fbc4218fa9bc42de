#include "kernels/analysis/zones/zones.hpp"

#include <cmath>

namespace hipcv::zones {

bool Zone::contains(Point point) const {
  bool is_inside = false;
  for (Point from = points.back(); const Point to : points) {
    if ((from.y > point.y) != (to.y > point.y) &&
        point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)) {
      is_inside = !is_inside;
    }
    from = to;
  }
  return is_inside;
}

RectF Zone::bounds() const {
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return RectF::between({left.x, top.y}, {right.x, bottom.y});
}

bool Zone::operator==(const Zone& other) const {
  return name == other.name && kind == other.kind &&
         std::ranges::equal(points, other.points, [](Point a, Point b) { return a.x == b.x && a.y == b.y; });
}

Result<Zone> make_zone(std::string name, Kind kind, std::span<const double> numbers) {
  const std::size_t count = numbers.size();
  if (kind == Kind::line && count != 4) return fail("has ", count, " numbers, but needs four: x1,y1,x2,y2");
  if (kind == Kind::polygon && (count < 6 || count % 2 != 0)) {
    return fail("has ", count, " numbers, but needs an x and a y for each of three or more points");
  }
  if (count / 2 > kMaxPoints) return fail("has ", count / 2, " points, and the limit is ", kMaxPoints);
  if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= kFarthestPoint; })) {
    return fail("holds something that is not a number, or is beyond a million");
  }

  Zone zone{std::move(name), kind, {}};
  for (std::size_t i = 0; i < count; i += 2) zone.points.push_back({numbers[i], numbers[i + 1]});
  const Point first = zone.points[0];
  const auto second = std::ranges::find_if(
      zone.points, [&](Point point) { return point.x != first.x || point.y != first.y; });
  if (second == zone.points.end()) return fail("has all its points in one place");
  const auto is_in_line = [&](Point point) {
    return (second->x - first.x) * (point.y - first.y) == (second->y - first.y) * (point.x - first.x);
  };
  if (kind == Kind::polygon && std::ranges::all_of(zone.points, is_in_line)) {
    return fail("has all its points on one straight line");
  }
  return zone;
}

Status check_zones(std::span<const Zone> zones) {
  if (zones.size() > kMaxZones) return fail("there are more zones than the limit of ", kMaxZones);
  for (std::size_t i = 0; i < zones.size(); ++i) {
    if (std::ranges::count(zones.first(i), zones[i].name, &Zone::name) > 0) {
      return fail("two zones are named \"", zones[i].name, '"');
    }
  }
  return {};
}

}  // namespace hipcv::zones
