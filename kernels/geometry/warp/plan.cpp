#include <algorithm>
#include <cmath>

#include "kernels/color/alpha/alpha.hpp"
#include "kernels/geometry/warp/position_map.hpp"
#include "kernels/geometry/warp/recipe.hpp"

namespace hipcv::warp {
namespace {

/// Returns whether the map suits AffineAxis: positions within kFarthest, and steps within kLongestStep. Any
/// map of practical use does.
bool stays_near(const Matrix3& affine, const View& plane) {
  for (const int i : {0, 1, 3, 4}) {
    if (!(std::abs(affine.m[i] / affine.m[8]) <= AffineAxis::kLongestStep)) return false;
  }
  for (const double y : {0, round_up(plane.height, kTileHeight)}) {
    for (const double x : {0, round_up(plane.width, kTileWidth)}) {
      const Point corner = affine({x, y});
      if (!(std::abs(corner.x) < kFarthest && std::abs(corner.y) < kFarthest)) return false;
    }
  }
  return true;
}

Positions positions_of(const Matrix3& map, const View& plane) {
  if (!map.is_affine() || !stays_near(map, plane)) {
    return {.kind = Positions::Kind::projective, .projection = map};
  }
  const auto axis = [&](int first) {
    const auto fixed = [&](int i, int bits) {
      return std::llround(std::ldexp(map.m[first + i] / map.m[8], kFractionBits + bits));
    };
    return AffineAxis{fixed(0, AffineAxis::kAnchorBits), fixed(1, AffineAxis::kAnchorBits),
                      fixed(2, AffineAxis::kAnchorBits), static_cast<int>(fixed(0, AffineAxis::kStepBits)),
                      static_cast<int>(fixed(1, AffineAxis::kStepBits))};
  };
  return {.x = axis(0), .y = axis(3)};
}

Result<Recipe> recipe_of(const Params& params, const Layout& in, const Layout& out) {
  const FormatInfo& format = in.info();
  if (in.format != out.format || !format.is_planewise()) {
    return fail("a warp cannot go from ", format.name, " to ", out.info().name);
  }
  if (in.interlaced) return fail("the fields of interlaced video would mix; deinterlace it first");
  Recipe recipe{out, params.interpolation, {params.border, format.low_padding, format.max_value()}};
  for (int p = 0; p < format.planes(); ++p) recipe.colors[p] = plane_pixel(params.border_color, in, p);
  return recipe;
}

Planned plan_recipe(const Recipe& recipe, const Executor& executor) {
  return executor.stream != nullptr ? plan_on_device(recipe, *executor.stream, {})
                                    : chain_of(host_stage[executor.target](recipe), executor);
}

Planned plan_planes(const Params& params, const Matrix3& to_source, const Layout& in, const Layout& out,
                    const Executor& executor) {
  Result<Recipe> recipe = recipe_of(params, in, out);
  HIPCV_TRY(recipe);
  for (int g = 0; const PlaneGroup group : plane_groups(in.info())) {
    const Matrix3 to_plane = siting_of(in, group.first).inverse().value_or(Matrix3{});
    recipe->positions[g++] =
        positions_of(to_plane * to_source * siting_of(out, group.first), out.plane(group.first));
  }
  return plan_recipe(*recipe, executor);
}

Planned plan_planes(const Params& params, std::shared_ptr<const PositionMap> map, const Layout& in,
                    const Layout& out, const Executor& executor) {
  Result<Recipe> recipe = recipe_of(params, in, out);
  HIPCV_TRY(recipe);
  for (int g = 0; g < std::ssize(plane_groups(in.info())); ++g) {
    const Result<const TilePositions*> tiles = map->tiles(g, nullptr);
    HIPCV_TRY(tiles);
    recipe->positions[g] = {.kind = Positions::Kind::mapped, .tiles = *tiles};
  }
  recipe->map = std::move(map);
  return plan_recipe(*recipe, executor);
}

template <class Map>
Planned plan_weighted(const Params& params, const Map& map, const Layout& in, const Layout& out,
                      const Executor& executor) {
  const auto plan_for = [=](const Layout& from, const Layout& to) {
    return plan_planes(params, map, from, to, executor);
  };
  if (params.interpolation == Interpolation::nearest) return plan_for(in, out);
  return alpha::weighted(plan_for, in, out, {out.bounds()}, executor);
}

}  // namespace

Planned plan_on_device(Recipe recipe, gpu::Stream& stream, const DeviceTables& tables) {
  for (int g = 0; recipe.map && g < std::ssize(plane_groups(recipe.out.info())); ++g) {
    const Result<const TilePositions*> tiles = recipe.map->tiles(g, &stream);
    HIPCV_TRY(tiles);
    recipe.positions[g].tiles = *tiles;
  }
  return device_kernel(recipe, tables, stream);
}

Planned plan(const Params& params, const Matrix3& to_source, const Layout& in, const Layout& out,
             const Executor& executor) {
  return plan_weighted(params, to_source, in, out, executor);
}

Planned plan(const Params& params, const std::shared_ptr<const PositionMap>& map, const Layout& in,
             const Layout& out, const Executor& executor) {
  return plan_weighted(params, map, in, out, executor);
}

Matrix3 geometry(const Matrix3& to_source) {
  return Matrix3::shift(0.5, 0.5) * to_source.inverse().value_or(Matrix3{}) * Matrix3::shift(-0.5, -0.5);
}

std::optional<Matrix3> to_corners(Size out, const std::array<Point, 4>& corners) {
  // In homogeneous coordinates, the ends of both diagonals have the same weighted sum. A corner's weight is
  // the signed area of the triangle of the other three, and the shape is convex if all weights have one sign.
  std::array<std::array<double, 3>, 4> weighted{};
  for (int i = 0; i < 4; ++i) {
    const auto [a, b, c] = std::array{corners[(i + 1) % 4], corners[(i + 2) % 4], corners[(i + 3) % 4]};
    const double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    weighted[i] = {corners[i].x * area, corners[i].y * area, area};
    if (!(area * weighted[0][2] > 0)) return std::nullopt;
  }
  Matrix3 map;
  for (std::size_t row = 0; row < 3; ++row) {
    const double scale = weighted[0][2];
    map.m[3 * row] = (weighted[1][row] - weighted[0][row]) / std::max(out.width - 1, 1) / scale;
    map.m[3 * row + 1] = (weighted[3][row] - weighted[0][row]) / std::max(out.height - 1, 1) / scale;
    map.m[3 * row + 2] = weighted[0][row] / scale;
  }
  return map.inverse() ? std::optional(map) : std::nullopt;
}

}  // namespace hipcv::warp
