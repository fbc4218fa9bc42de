#include "common/image/frame.hpp"

#include <cstring>

namespace hipcv {
namespace {

std::size_t bytes_of(const View& plane) { return static_cast<std::size_t>(plane.row_bytes()) * plane.height; }

}  // namespace

Layout unpacked(Layout layout) {
  const FormatInfo& format = layout.info();
  if (!format.is_planewise()) {
    layout.format = planar_format(format.family, format.chroma, format.has_alpha, format.depth);
  }
  return layout;
}

Layout without_alpha_plane(Layout layout) {
  const FormatInfo& format = layout.info();
  if (format.has_alpha_plane()) {
    layout.format = planar_format(format.family, format.chroma, false, format.depth);
  }
  return layout;
}

Status check_frame_size(Size size, const std::string& cause) {
  if (size.width <= kMaxFrameSide && size.height <= kMaxFrameSide) return {};
  return fail(cause, " would make a frame of ", size.width, "x", size.height, ", and a side can be at most ",
              kMaxFrameSide);
}

std::size_t dense_bytes(const Layout& layout) { return dense_bytes(layout.shape()) * layout.batch; }

std::size_t dense_bytes(const Frame& frame) {
  std::size_t bytes = 0;
  for (const View& plane : frame) bytes += bytes_of(plane);
  return bytes;
}

Frame dense_frame(const Layout& layout, std::uint8_t* data) {
  Frame frame;
  for (int p = 0; p < layout.info().planes(); ++p) {
    frame[p] = layout.plane(p);
    frame[p].data = data;
    data += bytes_of(frame[p]);
  }
  return frame;
}

void copy_frame(const Frame& from, const Frame& to) {
  for (int p = 0; p < kMaxPlanes; ++p) {
    for (int y = 0; y < from[p].height; ++y) std::memcpy(to[p].row(y), from[p].row(y), from[p].row_bytes());
  }
}

bool differ_in_light(const Layout& a, const Layout& b) {
  Light first = a.light;
  if (a.info().family == Family::gray || b.info().family == Family::gray) first.primaries = b.light.primaries;
  return !looks_alike(first, b.light);
}

bool same_pixels(const Layout& a, const Layout& b) {
  if (a.format != b.format || a.size() != b.size() || a.range != b.range) return false;
  if (a.tensor_type != b.tensor_type || a.weighting != b.weighting || differ_in_light(a, b)) return false;
  const FormatInfo& format = a.info();
  return (format.family != Family::yuv || a.matrix == b.matrix) &&
         (format.chroma.shift_x == 0 || a.siting.cosited_x == b.siting.cosited_x) &&
         (format.chroma.shift_y == 0 || a.siting.cosited_y == b.siting.cosited_y);
}

}  // namespace hipcv
