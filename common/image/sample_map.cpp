#include "common/image/sample_map.hpp"

#include <algorithm>
#include <numeric>

namespace hipcv {
namespace {

SampleMap::Indices indices_below(int count) {
  SampleMap::Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Returns whether `pixels` are exactly the pixels of `samples`, along an axis of `length` pixels.
bool are_pixels_of(const SampleMap::Indices& pixels, const SampleMap::Indices& samples, int shift,
                   int length) {
  const int count = static_cast<int>(pixels.size());
  if (subsampled(count, shift) != std::ssize(samples)) return false;
  for (int i = 0; i < count; ++i) {
    if (pixels[i] != (samples[i >> shift] << shift) + (i & shift)) return false;
  }
  return (count & shift) == 0 || pixels.back() == length - 1;
}

}  // namespace

SampleMap SampleMap::whole(const Frame& shape) {
  SampleMap map;
  for (const View& plane : shape) {
    if (plane.height != 0) map.planes.push_back({indices_below(plane.width), indices_below(plane.height)});
  }
  return map;
}

Frame SampleMap::shape(Frame from) const {
  for (std::size_t p = 0; p < planes.size(); ++p) {
    from[p].width = static_cast<int>(planes[p].columns.size());
    from[p].height = static_cast<int>(planes[p].rows.size());
  }
  return from;
}

bool SampleMap::is_window() const {
  return std::ranges::all_of(
      planes, [](const Plane& plane) { return has_step(plane.columns, 1) && has_step(plane.rows, 1); });
}

Frame SampleMap::window_in(Frame from) const {
  for (std::size_t p = 0; p < planes.size(); ++p) {
    from[p].data = from[p].pixel(planes[p].columns.front(), planes[p].rows.front());
  }
  return shape(from);
}

bool SampleMap::keeps_pixels_of(const Layout& layout) const {
  const FormatInfo& format = layout.info();
  if (format.is_packed_422() || (layout.interlaced && format.chroma.shift_y != 0)) return false;
  for (int p = 1; p < std::ssize(planes); ++p) {
    const auto [shift_x, shift_y] = format.plane_subsampling(p);
    if (!are_pixels_of(planes[0].columns, planes[p].columns, shift_x, layout.width) ||
        !are_pixels_of(planes[0].rows, planes[p].rows, shift_y, layout.height)) {
      return false;
    }
  }
  return true;
}

bool has_step(const SampleMap::Indices& indices, int step) {
  return std::ranges::adjacent_find(indices, [=](int a, int b) { return b != a + step; }) == indices.end();
}

}  // namespace hipcv
