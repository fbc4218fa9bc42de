#include "gst/elements/zones/zone_scene.hpp"

namespace hipcv::gst {
namespace {

std::string counts_text(const zones::Zone& zone, const zones::Tally& tally) {
  if (zone.kind == zones::Kind::polygon) {
    return zone.name + ": " + std::to_string(tally.occupancy) + " inside, " + std::to_string(tally.entries) +
           " entered";
  }
  const auto count = [&](std::size_t way) {
    return std::to_string(tally.crossings[way]) + ' ' + name_of(directions_of(zone)[way]);
  };
  return zone.name + ": " + count(0) + ", " + count(1);
}

}  // namespace

boxes::Scene scene_of_zones(const zones::Counter& counter, Argb color, double thickness) {
  boxes::Scene scene;
  for (std::size_t i = 0; i < counter.zones().size(); ++i) {
    const zones::Zone& zone = counter.zones()[i];
    const std::vector<Point>& points = zone.points;
    const std::size_t sides = zone.kind == zones::Kind::polygon ? points.size() : 1;
    for (std::size_t side = 0; side < sides; ++side) {
      scene.strokes.push_back({points[side], points[(side + 1) % points.size()], thickness, color});
    }
    scene.notes.push_back({points[0], counts_text(zone, counter.tallies()[i]), color});
  }
  return scene;
}

}  // namespace hipcv::gst
