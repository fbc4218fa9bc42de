#include "kernels/draw/mix/visibility.hpp"

#include "kernels/draw/blend/blend.hpp"

namespace hipcv::mix {

Rect aligned_outward(const Rect& area, const Layout& layout) {
  const Rect shown = intersect(area, layout.bounds());
  if (shown.empty()) return {};
  const Size grain = blend::grain_of(layout);
  const int x = shown.x - shown.x % grain.width;
  const int y = shown.y - shown.y % grain.height;
  return intersect(
      {x, y, round_up(shown.right(), grain.width) - x, round_up(shown.bottom(), grain.height) - y},
      layout.bounds());
}

Rect aligned_inward(const Rect& area, const Layout& layout) {
  const Rect shown = intersect(area, layout.bounds());
  if (shown.empty()) return {};
  const Size grain = blend::grain_of(layout);
  const auto end = [](int edge, int side, int step) { return edge == side ? edge : edge - edge % step; };
  const int x = round_up(shown.x, grain.width);
  const int y = round_up(shown.y, grain.height);
  const Rect inner{x, y, end(shown.right(), layout.width, grain.width) - x,
                   end(shown.bottom(), layout.height, grain.height) - y};
  return inner.empty() ? Rect{} : inner;
}

std::vector<Rect> uncovered(const Rect& area, std::span<const Rect> covers, std::size_t most) {
  std::vector<Rect> parts;
  if (!area.empty()) parts.push_back(area);
  std::vector<Rect> next;
  for (const Rect& cover : covers) {
    if (parts.empty() || parts.size() > most) break;
    if (intersect(area, cover).empty()) continue;
    next.clear();
    for (const Rect& part : parts) {
      const Rect hole = intersect(part, cover);
      if (hole.empty()) {
        next.push_back(part);
        continue;
      }
      for (const Rect& rest : {Rect{part.x, part.y, part.width, hole.y - part.y},
                               Rect{part.x, hole.y, hole.x - part.x, hole.height},
                               Rect{hole.right(), hole.y, part.right() - hole.right(), hole.height},
                               Rect{part.x, hole.bottom(), part.width, part.bottom() - hole.bottom()}}) {
        if (!rest.empty()) next.push_back(rest);
      }
    }
    parts.swap(next);
  }
  return parts;
}

Rect bounds_of(std::span<const Rect> areas) {
  Rect bounds;
  for (const Rect& area : areas) bounds = enclose(bounds, area);
  return bounds;
}

}  // namespace hipcv::mix
