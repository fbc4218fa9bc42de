#include "common/detections/details.hpp"

#include <cmath>

namespace hipcv {

std::size_t Details::bytes() const {
  std::size_t total =
      sizeof(Details) + keypoints.size() * sizeof(Keypoint) + embedding.size() * sizeof(float);
  for (const Attribute& item : attributes) total += sizeof(Attribute) + item.name.size() + item.value.size();
  return total + (mask ? mask->coverage.size() : 0);
}

bool is_sound(Point place) {
  return std::abs(place.x) <= kFarthestDetail && std::abs(place.y) <= kFarthestDetail;
}

bool is_sound(const RectF& box) {
  return box.width >= 0 && box.height >= 0 && is_sound(Point{box.x, box.y}) &&
         is_sound(Point{box.right(), box.bottom()});
}

bool is_sound_mask(Size size, const RectF& place) {
  return size.width > 0 && size.height > 0 && std::int64_t{size.width} * size.height <= kMaxMaskSamples &&
         is_sound(place) && place.width > kOnBoundary && place.height > kOnBoundary;
}

void set_attribute(std::vector<Attribute>& attributes, Attribute attribute) {
  const auto known = std::ranges::find(attributes, attribute.name, &Attribute::name);
  if (known != attributes.end()) {
    *known = std::move(attribute);
  } else if (attributes.size() < kMaxAttributes) {
    attributes.push_back(std::move(attribute));
  }
}

}  // namespace hipcv
