#include <cmath>
#include <numbers>

#include "kernels/geometry/rotate/rotate.hpp"

namespace hipcv::rotate {
namespace {

/// Returns the angle as 0 to 3 quarter turns, or nothing if it is not a multiple of 90 degrees.
std::optional<int> quarter_turns(double angle) {
  if (std::fmod(angle, 90) != 0) return std::nullopt;
  return static_cast<int>(std::fmod(angle, 360) / 90) & 3;
}

/// Returns the rotation about the origin that maps output points to input points.
Matrix3 turn_back(double angle, double pixel_aspect) {
  const double radians = std::fmod(angle, 360) * std::numbers::pi / 180;
  const auto exact = [&](double value) { return quarter_turns(angle) ? std::round(value) : value; };
  const double cos = exact(std::cos(radians));
  const double sin = exact(std::sin(radians));
  return {{cos, -sin / pixel_aspect, 0, sin * pixel_aspect, cos, 0, 0, 0, 1}};
}

Matrix3 to_source(const Params& params, const Layout& in, Size out) {
  return Matrix3::shift((in.width - 1) / 2.0, (in.height - 1) / 2.0) *
         turn_back(params.angle, in.pixel_aspect) *
         Matrix3::shift(-(out.width - 1) / 2.0 - params.shift_x, -(out.height - 1) / 2.0 - params.shift_y);
}

}  // namespace

std::optional<flip::Params> as_flip(const Params& params) {
  const std::optional<int> turns = quarter_turns(params.angle);
  if (!turns || !params.expand || params.shift_x != 0 || params.shift_y != 0) return std::nullopt;
  return flip::Params{.transposes = *turns % 2 != 0,
                      .reverses_columns = *turns >= 2,
                      .reverses_rows = *turns == 1 || *turns == 2};
}

Size output_size(const Params& params, Size in, double pixel_aspect) {
  if (!params.expand) return in;
  const Matrix3 turn = turn_back(params.angle, as_flip(params) ? 1 : pixel_aspect);
  const auto extent = [&](int row) {
    constexpr double kRoundingError = 1e-6;
    const double exact = std::abs(turn.m[3 * row]) * in.width + std::abs(turn.m[3 * row + 1]) * in.height;
    return static_cast<int>(std::ceil(std::min(exact - kRoundingError, 1e9)));
  };
  return {extent(0), extent(1)};
}

Matrix3 geometry(const Params& params, const Layout& in, Size out) {
  if (const std::optional flip = as_flip(params)) return flip::geometry(*flip, out);
  return warp::geometry(to_source(params, in, out));
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  if (const std::optional flip = as_flip(params)) return flip::plan(*flip, in, out, executor);
  HIPCV_TRY(check_frame_size(output_size(params, in.size(), in.pixel_aspect), "expand at this angle"));
  return warp::plan(params, to_source(params, in, out.size()), in, out, executor);
}

}  // namespace hipcv::rotate
