#include "kernels/draw/masks.hpp"

#include <cmath>

namespace hipcv::draw {
namespace {

MaskAxis mask_axis(int origin, double start, double length, int count) {
  const double step = count / std::max(length, 1e-3);
  return {origin, static_cast<float>((origin + 0.5 - start) * step - 0.5), static_cast<float>(step / 2),
          count};
}

}  // namespace

bool is_well_formed(const Mask& mask) {
  const auto [width, height] = mask.size;
  return width > 0 && height > 0 && std::int64_t{width} * height == std::ssize(mask.coverage) &&
         !mask.place.empty() && std::isfinite(mask.place.right()) && std::isfinite(mask.place.bottom());
}

Rect MaskSet::area_of(const Mask& mask, Size frame) {
  if (!is_well_formed(mask)) return {};
  const auto next_centre = [](double edge, int side) {
    return static_cast<int>(std::clamp<double>(std::ceil(edge - 0.5), 0, side));
  };
  const int x = next_centre(mask.place.x, frame.width);
  const int y = next_centre(mask.place.y, frame.height);
  return {x, y, next_centre(mask.place.right(), frame.width) - x,
          next_centre(mask.place.bottom(), frame.height) - y};
}

std::optional<int> MaskSet::add(const Mask& mask, Size frame) {
  if (samples.size() + mask.coverage.size() > kMostSamples) return std::nullopt;
  const Rect area = area_of(mask, frame);
  maps.push_back({mask_axis(area.x, mask.place.x, mask.place.width, mask.size.width),
                  mask_axis(area.y, mask.place.y, mask.place.height, mask.size.height),
                  static_cast<int>(samples.size())});
  samples.reserve(std::bit_ceil(samples.size() + mask.coverage.size() + kPadding));
  samples.insert(samples.end(), mask.coverage.begin(), mask.coverage.end());
  samples.resize(samples.size() + kPadding);
  widest = std::max(widest, mask.size.width);
  return static_cast<int>(maps.size()) - 1;
}

void MaskSet::clear() {
  maps.clear();
  samples.clear();
  widest = 0;
}

}  // namespace hipcv::draw
