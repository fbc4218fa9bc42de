// Crop, border, rotate, warp and remap, beside NPP.
#include <cmath>
#include <numbers>

#include "kernels/geometry/remap/lens.hpp"
#include "kernels/geometry/window/window.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

using namespace hipcv;

/// NPP has nothing for NV12's chroma.
Work with_npp(const Planner& plan, const Layout& in, const Layout& out, const NppGeometry& peer) {
  Work work{plan, in, out, npp(npp_geometry, peer), out.width < in.width};
  if (in.format == Format::nv12) work.peer = {};
  return work;
}

Work windowing(const Layout& in, const Rect& area, Border border = {}) {
  return with_npp(std::bind_front(window::plan, window::Params{{border}, area.x, area.y}), in,
                  layout_of(in.format, area.width, area.height),
                  {NppGeometry::Kind::window, {{border}}, Matrix3::shift(area.x, area.y)});
}

Work warping(const Layout& layout, const Matrix3& to_source,
             warp::Interpolation filter = warp::Interpolation::linear) {
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return warp::plan({{}, filter}, to_source, in, out, executor);
  };
  return with_npp(plan, layout, layout, {NppGeometry::Kind::matrix, {{}, filter}, to_source});
}

Work correcting_a_lens(const Layout& layout) {
  const remap::Calibration lens{
      {{2400, 0, 1900, 0, 2400, 1100, 0, 0, 1}}, {-0.27, 0.09, 0.002, -0.001, -0.02}, {}};
  const auto map = std::make_shared<warp::PositionMap>(
      mapping_of(require(remap::undistortion(lens, {}, -1, layout.size()))), layout);
  const warp::Mapping mapping = [map](Point pixel) {
    const Point source = map->source_of({pixel.x + 0.5, pixel.y + 0.5}).value_or(Point{});
    return Point{source.x - 0.5, source.y - 0.5};
  };
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return warp::plan({}, map, in, out, executor);
  };
  return with_npp(plan, layout, layout, {NppGeometry::Kind::map, {}, {}, mapping});
}

/// From output to input, for a frame of 3840x2160.
Matrix3 turned(double degrees) {
  const double cos = std::cos(degrees * std::numbers::pi / 180);
  const double sin = std::sin(degrees * std::numbers::pi / 180);
  return Matrix3::shift(1919.5, 1079.5) * Matrix3{{cos, -sin, 0, sin, cos, 0, 0, 0, 1}} *
         Matrix3::shift(-1919.5, -1079.5);
}

}  // namespace

std::vector<GpuRow> geometry_gpu_rows() {
  using enum Format;
  const Matrix3 keystone =
      warp::to_corners({3840, 2160}, {{{400, 200}, {3500, 120}, {3760, 2100}, {80, 2000}}})
          .value_or(Matrix3{});
  return {
      {"Crop to 3200×1800, RGB", 1, windowing(uhd(rgb), {321, 181, 3200, 1800})},
      {"Crop to 3200×1800, I420", 1, windowing(uhd(i420), {322, 182, 3200, 1800})},
      {"Crop to 3200×1800, NV12, odd origin", 0, windowing(uhd(nv12), {321, 181, 3200, 1800})},
      {"Border of 64, constant, RGB", 1, windowing(uhd(rgb), {-64, -64, 3968, 2288})},
      {"Border of 64, wrap, RGB", 1, windowing(uhd(rgb), {-64, -64, 3968, 2288}, Border::wrap)},
      {"Rotate 7°, linear, RGB", 1.3, warping(uhd(rgb), turned(7))},
      {"Rotate 7°, linear, BGRA", 1, warping(uhd(bgra), turned(7))},
      {"Rotate 7°, linear, I420", 1, warping(uhd(i420), turned(7))},
      {"Rotate 7°, linear, NV12", 0, warping(uhd(nv12), turned(7))},
      {"Rotate 7°, nearest, RGB", 1, warping(uhd(rgb), turned(7), warp::Interpolation::nearest)},
      {"Rotate 7°, cubic, RGB", 1, warping(uhd(rgb), turned(7), warp::Interpolation::cubic)},
      {"Rotate 45°, linear, RGB", 1, warping(uhd(rgb), turned(45))},
      {"Warp in perspective, linear, RGB", 1, warping(uhd(rgb), keystone)},
      {"Remap for a lens, linear, RGB", 1, correcting_a_lens(uhd(rgb))},
      {"Remap for a lens, linear, NV12", 0, correcting_a_lens(uhd(nv12))},
  };
}

}  // namespace bench
