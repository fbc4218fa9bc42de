#include "kernels/draw/mix/outline.hpp"

namespace hipcv::mix {
namespace {

struct Stretch {
  int start;
  int length;
};

/// Returns the part of a side that lies between its corners, each of which is at most `corner` long.
Stretch between_corners(int start, int length, int corner, int grain) {
  if (length <= 2 * corner) return {start + length, 0};
  const int first = (start + corner) & -grain;
  return {first, ((start + length - corner + grain - 1) & -grain) - first};
}

}  // namespace

Outline::Outline(const Input& input, const Layout& layout) : layout_(layout), place_(input.place) {
  const int half = std::min(place_.width, place_.height) / 2;
  radius_ = std::min(input.corner_radius, half);
  border_ = input.border_color.alpha() != 0 ? std::min(input.border_width, half) : 0;
  const Size grain = blend::grain_of(layout);
  const int corner = std::max(radius_, border_) + std::max(grain.width, grain.height);
  const Stretch across = between_corners(place_.x, place_.width, corner, grain.width);
  const Stretch down = between_corners(place_.y, place_.height, corner, grain.height);
  mask_size_ = {std::min(place_.width, 2 * corner), std::min(place_.height, 2 * corner)};
  middle_ = {across.start, down.start, across.length, down.length};
}

Rect Outline::solid_part() const {
  if (!is_rounded()) return place_;
  return {place_.x, middle_.y, place_.width, middle_.height};
}

Status Outline::add_corners(const blend::Source& source, int outer_inset, int inner_inset, Artwork& artwork,
                            std::vector<blend::Source>& parts) const {
  const Result<View> mask = artwork.mask({mask_size_, radius_, outer_inset, inner_inset});
  HIPCV_TRY(mask);
  for (const bool is_low : {false, true}) {
    for (const bool is_right : {false, true}) {
      const int x = is_right ? middle_.right() : place_.x;
      const int y = is_low ? middle_.bottom() : place_.y;
      blend::Source part = source.within(
          {x, y, (is_right ? place_.right() : middle_.x) - x, (is_low ? place_.bottom() : middle_.y) - y},
          layout_);
      if (part.picture.empty()) continue;
      part.replaces = false;
      part.weights = {*mask};
      part.weights.view.data =
          mask->pixel(part.picture.x - (is_right ? place_.right() - mask->width : place_.x),
                      part.picture.y - (is_low ? place_.bottom() - mask->height : place_.y));
      parts.push_back(part);
    }
  }
  return {};
}

Status Outline::add_picture(const blend::Source& picture, Artwork& artwork,
                            std::vector<blend::Source>& parts) const {
  parts.push_back(picture.within(solid_part(), layout_));
  parts.push_back(picture.within({middle_.x, place_.y, middle_.width, middle_.y - place_.y}, layout_));
  parts.push_back(picture.within(
      {middle_.x, middle_.bottom(), middle_.width, place_.bottom() - middle_.bottom()}, layout_));
  // The picture stops short of a border's smooth outer edge, through which it would show as a fringe.
  return add_corners(picture, has_border() ? 1 : 0, 0, artwork, parts);
}

Status Outline::add_border(const blend::Source& paint, Artwork& artwork,
                           std::vector<blend::Source>& parts) const {
  for (const Rect& side : {Rect{middle_.x, place_.y, middle_.width, border_},
                           Rect{middle_.x, place_.bottom() - border_, middle_.width, border_},
                           Rect{place_.x, middle_.y, border_, middle_.height},
                           Rect{place_.right() - border_, middle_.y, border_, middle_.height}}) {
    parts.push_back(paint.within(side, layout_));
  }
  return add_corners(paint, 0, border_, artwork, parts);
}

}  // namespace hipcv::mix
