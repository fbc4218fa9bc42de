#include "kernels/geometry/remap/map_type.hpp"

#include <algorithm>
#include <cstddef>

namespace hipcv::remap {
namespace {

/// Where a position falls among a map's samples on one axis.
struct MapTaps {
  std::size_t first;
  double fraction;  ///< The weight of the next sample, which exists unless this is 0
};

/// Converts map values to source positions on one axis, with one linear formula for all map types.
class MapAxis {
 public:
  MapAxis(MapType type, bool align_corners, int map, int in, int out)
      : last_(map - 1), span_(map), out_(out) {
    const double offset = align_corners ? 0 : 0.5;
    if (type == MapType::absolute_normalized) {
      value_gain_ = (align_corners ? in - 1 : in) / 2.0;
      bias_ = value_gain_ - offset;
    } else if (type == MapType::relative_normalized) {
      offset_ = offset;
      span_ = map - 1;
      position_gain_ = in / out_;
      value_gain_ = in - 1;
      bias_ = offset * position_gain_ - offset;
    }
  }

  MapTaps taps(double position) const {
    // Dividing last keeps integer results exact, so that the neighbouring samples get no weight.
    const double at = (position + offset_) * span_ / out_;
    const double inside = at > 0 ? std::min(at, last_) : 0;
    const auto first = static_cast<std::size_t>(inside);
    return {first, inside - static_cast<double>(first)};
  }

  double source(double position, double value) const {
    return position * position_gain_ + value * value_gain_ + bias_;
  }

 private:
  double last_;
  double span_;
  double out_;
  double offset_ = 0;
  double position_gain_ = 0;
  double value_gain_ = 1;
  double bias_ = 0;
};

/// Interpolates linearly between two map samples, and never reads one that has no weight.
template <class Read>
Point between_taps(MapTaps taps, const Read& read) {
  const Point a = read(taps.first);
  if (taps.fraction == 0) return a;
  const Point b = read(taps.first + 1);
  return {a.x + (b.x - a.x) * taps.fraction, a.y + (b.y - a.y) * taps.fraction};
}

}  // namespace

warp::Mapping mapping_of(const FloatMap& map, MapType type, bool align_corners, Size in, Size out) {
  const MapAxis across(type, align_corners, map.size.width, in.width, out.width);
  const MapAxis down(type, align_corners, map.size.height, in.height, out.height);
  return [xy = map.xy.data(), width = map.size.width, across, down](Point position) {
    const MapTaps columns = across.taps(position.x);
    const Point value = between_taps(down.taps(position.y), [&](std::size_t row) {
      return between_taps(columns, [&](std::size_t column) {
        const float* pair = xy + (row * width + column) * 2;
        return Point{pair[0], pair[1]};
      });
    });
    return Point{across.source(position.x, value.x), down.source(position.y, value.y)};
  };
}

}  // namespace hipcv::remap
