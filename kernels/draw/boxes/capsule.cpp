#include "kernels/draw/boxes/capsule.hpp"

#include "common/geometry/rect_f.hpp"

namespace hipcv::boxes {
namespace {

/// This is more than the error of a distance in floats, in the largest frame.
constexpr double kDistanceSlack = 1.0 / 16;

/// Cuts a segment to where one coordinate is in [low, high]. Returns whether any of it is left.
bool cut_segment(Point& a, Point& b, double Point::* cut, double Point::* other, double low, double high) {
  if (std::max(a.*cut, b.*cut) < low || std::min(a.*cut, b.*cut) > high) return false;
  const auto move_inside = [&](Point& end, const Point& anchor) {
    const double bound = std::clamp(end.*cut, low, high);
    if (bound == end.*cut) return;
    end.*other = std::lerp(anchor.*other, end.*other, (bound - anchor.*cut) / (end.*cut - anchor.*cut));
    end.*cut = bound;
  };
  // The farther end moves first, since it is a poor anchor.
  if (std::abs(a.*cut) < std::abs(b.*cut)) std::swap(a, b);
  move_inside(a, b);
  move_inside(b, a);
  return true;
}

}  // namespace

std::optional<Capsule> Capsule::of(Point from, Point to, double width, int alpha, Size frame) {
  if (!(width > 0) || !std::isfinite(to.x - from.x) || !std::isfinite(to.y - from.y)) return std::nullopt;
  const double reach = std::clamp<double>(width, 1, kMaxFrameSide) / 2 + 0.5;
  const double room = reach + 1;
  if (!cut_segment(from, to, &Point::x, &Point::y, -room, frame.width + room) ||
      !cut_segment(from, to, &Point::y, &Point::x, -room, frame.height + room)) {
    return std::nullopt;
  }
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const Point along = length > 1e-9 ? Point{(to.x - from.x) / length, (to.y - from.y) / length} : Point{0, 1};
  const bool is_level = std::abs(along.y) < 1e-5;
  const auto single = [](double value) { return static_cast<float>(value); };
  return Capsule{single((from.x + to.x - 1) / 2),
                 single((from.y + to.y - 1) / 2),
                 single(along.x),
                 single(along.y),
                 single(length / 2),
                 single(reach),
                 single(alpha / 255.0 * std::min(width, 1.0)),
                 single(is_level ? 0 : along.x / along.y),
                 single(is_level ? 4 * kMaxFrameSide : (reach + kDistanceSlack) / std::abs(along.y))};
}

Rect Capsule::bounds() const {
  // These are the pixels whose centres are within reach.
  const double across = std::abs(along_x) * half_length + reach + kDistanceSlack - 1;
  const double down = std::abs(along_y) * half_length + reach + kDistanceSlack - 1;
  return RectF::between({x - across, y - down}, {x + across + 1, y + down + 1}).pixels();
}

}  // namespace hipcv::boxes
