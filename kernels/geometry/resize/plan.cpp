#include <algorithm>
#include <cmath>

#include "kernels/color/convert/route.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::resize {
namespace {

/// Keeps an absurd pixel aspect ratio from overflowing.
constexpr double kLongestSide = 1 << 28;

struct Extent {
  int start;
  int length;
};

/// Places the picture along one axis. If it leaves a border, it starts and ends on multiples of `grain`.
Extent place(double exact_length, int room, int grain, Anchor anchor) {
  int length = static_cast<int>(std::lround(std::clamp(exact_length, 1.0, kLongestSide)));
  if (length < room) {
    length = std::min(std::max(static_cast<int>(std::lround(exact_length / grain)), 1) * grain, room);
  }
  if (anchor == Anchor::top_left) return {0, length};
  const int spare = (room - length) / 2;
  return {length < room ? spare - spare % grain : spare, length};
}

/// Returns the size that torchvision's Resize gives: the longer side is rounded down.
Size with_shorter_side(int wanted, const Layout& in, const Layout& out) {
  constexpr double kRoundingError = 1e-6;
  const double width = in.width * in.pixel_aspect / out.pixel_aspect;
  const double height = in.height;
  const double shorter = std::min(width, height);
  const double filling = std::max(out.width * shorter / width, out.height * shorter / height);
  const double side = wanted != 0 ? wanted : std::ceil(filling - kRoundingError);
  const auto scaled = [&](double length) {
    return static_cast<int>(std::clamp(side * length / shorter + kRoundingError, 1.0, kLongestSide));
  };
  return {scaled(width), scaled(height)};
}

/// Places the picture as torchvision's CenterCrop does, which rounds half of an odd excess to even.
Extent place_center_crop(int length, int room, int grain, Anchor anchor) {
  if (length <= room || anchor == Anchor::top_left) return place(length, room, grain, anchor);
  return {static_cast<int>(std::lrint((room - length) / 2.0)), length};
}

}  // namespace

Rect placement(const Params& params, const Layout& in, const Layout& out) {
  if (params.fit == Fit::stretch) return out.bounds();
  const auto [shift_x, shift_y] = out.info().chroma;
  const int grain_y = shift_y == 0 ? 1 : in.interlaced ? 4 : 2;
  if (params.fit == Fit::center_crop) {
    const Size size = with_shorter_side(params.resize_to, in, out);
    const Extent x = place_center_crop(size.width, out.width, 1 << shift_x, params.anchor);
    const Extent y = place_center_crop(size.height, out.height, grain_y, params.anchor);
    return {x.start, y.start, x.length, y.length};
  }

  const double shown_width = in.width * in.pixel_aspect / out.pixel_aspect;
  const double across = out.width / shown_width;
  const double down = static_cast<double>(out.height) / in.height;
  const bool is_only_rounded = std::abs(shown_width * down - out.width) <= 1 ||
                               std::abs(in.height * across - out.height) <= (in.interlaced ? 2 : 1);
  if (params.is_for_viewing && is_only_rounded) return out.bounds();
  const double scale = params.fit == Fit::letterbox ? std::min(across, down) : std::max(across, down);
  const Extent x = place(shown_width * scale, out.width, 1 << shift_x, params.anchor);
  const Extent y = place(in.height * scale, out.height, grain_y, params.anchor);
  return {x.start, y.start, x.length, y.length};
}

resample::Params resampling(const Params& params, const Layout& in, const Layout& out) {
  const bool stays_yuv = in.info().family == Family::yuv && out.info().family == Family::yuv;
  const bool interpolates = params.chroma_interpolation == convert::ChromaInterpolation::linear;
  const resample::Chroma converted = interpolates ? resample::Chroma::interpolate : resample::Chroma::repeat;
  return {.filter = {params.interpolation, params.antialias, params.is_for_viewing},
          .chroma = stays_yuv ? resample::Chroma::scale : converted,
          .placement = placement(params, in, out),
          .border_color = params.border_color};
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  const resample::Params job = resampling(params, in, out);
  if (in.size() == out.size() && job.placement == out.bounds()) {
    return convert::plan(params.conversion(), in, out, executor);
  }
  return convert::plan_route(params.conversion(), job, in, out, executor);
}

}  // namespace hipcv::resize
