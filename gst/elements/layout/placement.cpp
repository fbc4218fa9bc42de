#include "gst/elements/layout/placement.hpp"

#include <cmath>

#include "kernels/draw/mix/grid.hpp"

namespace hipcv::gst {
namespace {

/// Places and sizes are held to this, far past any frame, so that their sums fit an int.
constexpr double kFarthestPlace = 1 << 27;

int whole_pixels(double length) {
  constexpr double kRoundingError = 1e-6;
  return static_cast<int>(std::floor(std::clamp(length + kRoundingError, -kFarthestPlace, kFarthestPlace)));
}

double shape_of(const Layout& picture, double pixel_aspect) {
  return picture.width * picture.pixel_aspect / pixel_aspect / picture.height;
}

/// Returns the layout of the frame that a pad shows or, if it has none, of those that it expects.
const Layout* layout_of(const MixPad& pad) {
  if (pad.sink->held.has_picture()) return &pad.sink->held.info.layout;
  return pad.sink->caps ? &pad.sink->info.layout : nullptr;
}

/// An input keeps its cell while it waits or stalls, so that the others do not jump about.
void place_in_grid(std::span<MixPad> pads, int gap, const Layout& out) {
  constexpr double kUsualShape = 16.0 / 9;
  std::vector<MixPad*> members;
  std::vector<double> shapes;
  for (MixPad& pad : pads) {
    if (pad.input->has_left()) continue;
    const Layout* picture = layout_of(pad);
    members.push_back(&pad);
    shapes.push_back(picture != nullptr ? shape_of(*picture, out.pixel_aspect)
                                        : kUsualShape / out.pixel_aspect);
  }
  const std::vector<Rect> places = mix::grid_places(shapes, out.size(), gap);
  for (std::size_t i = 0; i < members.size(); ++i) members[i]->place = places[i];
}

}  // namespace

std::pair<Rect, Rect> manual_place(const MixPadSettings& pad, const MixSettings& settings,
                                   const Layout& picture, double pixel_aspect) {
  const int least = settings.zero_size_is_unscaled ? 1 : 0;
  Rect box{whole_pixels(pad.x), whole_pixels(pad.y),
           whole_pixels(pad.width < least ? picture.width : pad.width),
           whole_pixels(pad.height < least ? picture.height : pad.height)};
  if (pad.sizing_policy == MixPadSettings::SizingPolicy::none) {
    box.width = whole_pixels(box.width * picture.pixel_aspect / pixel_aspect);
    return {box, box};
  }
  const double shape = shape_of(picture, pixel_aspect);
  const int width = std::min(whole_pixels(box.height * shape), box.width);
  const int height = std::min(whole_pixels(box.width / shape), box.height);
  return {box, {box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height}};
}

void place_pads(std::span<MixPad> pads, const MixSettings& settings, const Layout& out) {
  if (settings.is_grid()) place_in_grid(pads, settings.gap, out);
  for (MixPad& pad : pads) {
    const Layout* picture = layout_of(pad);
    if (!settings.is_grid() && picture != nullptr && pad.input->has_had_a_frame() && !pad.input->has_left()) {
      pad.place = manual_place(*pad.settings, settings, *picture, out.pixel_aspect).second;
    }
    if (pad.settings->alpha <= 0 || intersect(pad.place, out.bounds()).empty()) pad.place = {};
  }
}

}  // namespace hipcv::gst
