// Computes the source positions for lens correction in doubles. The code uses only operations that IEEE 754
// rounds exactly, so every processor gives the same bits.
#include "common/simd/ops.hpp"
#include "kernels/geometry/remap/lens.hpp"

HIPCV_SIMD_BEGIN(remap)

constexpr hn::ScalableTag<double> kF64;
using F64 = hn::Vec<decltype(kF64)>;

HWY_INLINE F64 all(double value) { return hn::Set(kF64, value); }

/// The coefficients start with the constant term.
template <class... Higher>
HWY_INLINE F64 polynomial(F64 x, double constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return all(constant) + x * polynomial(x, higher...);
  }
}

/// Returns atan(r) / r. Halving the angle twice leaves a tangent under 0.42, where 16 terms of the
/// arctangent's series are good to 14 digits.
HWY_INLINE F64 angle_per_radius(F64 r2) {
  const F64 halved = all(1) + hn::Sqrt(all(1) + r2);
  const F64 shrink = all(1) / (halved + hn::Sqrt(halved * halved + r2));
  const F64 tangent2 = r2 * shrink * shrink;
  F64 series = all(0);
  unrolled<16>([&](auto i) HIPCV_INLINE { series = all(1.0 / (31 - 2 * i)) - tangent2 * series; });
  return all(4) * shrink * series;
}

/// `to_source` scales and shifts a distorted ray to a position, in fixed point.
HWY_INLINE void store_positions(F64 x, F64 y, const Matrix3& to_source, warp::TilePositions::Row& row,
                                int i) {
  constexpr double kLimit = 1.0 * warp::kFarthest * warp::kOne;
  const hn::Rebind<std::int32_t, decltype(kF64)> ints;
  const auto fixed = [](F64 value) HIPCV_INLINE {
    return hn::Round(hn::Min(hn::Max(value, all(-kLimit)), all(kLimit)));
  };
  x = x * all(to_source.m[0]) + all(to_source.m[2]);
  y = y * all(to_source.m[4]) + all(to_source.m[5]);
  const auto is_finite = hn::Eq(x - x, y - y);  // NOLINT(misc-redundant-expression): infinity gives NaN
  hn::StoreU(hn::DemoteTo(ints, hn::IfThenElse(is_finite, fixed(x), all(warp::kInvalidPosition))), ints,
             &row.x[i]);
  hn::StoreU(hn::DemoteTo(ints, hn::IfThenElseZero(is_finite, fixed(y))), ints, &row.y[i]);
}

/// `distort(x, y)` changes a vector of rays in place.
template <class Distort>
HWY_INLINE void fill_with(const Undistortion& lens, const warp::TileSites& sites, warp::TilePositions& tile,
                          const Distort& distort) {
  const Matrix3 to_ray = lens.to_ray;
  const Matrix3 to_source =
      Matrix3{{warp::kOne, 0, 0, 0, warp::kOne, 0, 0, 0, 1}} * sites.to_plane * lens.camera;
  for (int j = 0; j < warp::kTileHeight; ++j) {
    const F64 row_x = all(to_ray.m[1] * sites.y[j] + to_ray.m[2]);
    const F64 row_y = all(to_ray.m[4] * sites.y[j] + to_ray.m[5]);
    for (int i = 0; i < warp::kTileWidth; i += kLanes<double>) {
      F64 x = hn::LoadU(kF64, &sites.x[i]) * all(to_ray.m[0]) + row_x;
      F64 y = row_y;
      distort(x, y);
      store_positions(x, y, to_source, tile.rows[j], i);
    }
  }
}

void fill_fisheye(const Undistortion& lens, const warp::TileSites& sites, warp::TilePositions& tile) {
  const auto k = lens.distortion;
  fill_with(lens, sites, tile, [&](F64& x, F64& y) HIPCV_INLINE {
    const F64 r2 = x * x + y * y;
    const F64 ratio = angle_per_radius(r2);
    const F64 gain = ratio * polynomial(r2 * ratio * ratio, 1, k[0], k[1], k[2], k[3]);
    x = x * gain;
    y = y * gain;
  });
}

/// Most lenses have only the first five coefficients, so the terms of the others are skipped unless needed.
void fill_pinhole(const Undistortion& lens, const warp::TileSites& sites, warp::TilePositions& tile) {
  const auto k = lens.distortion;
  const auto tilt = lens.tilt.m;
  const bool is_rational = k[5] != 0 || k[6] != 0 || k[7] != 0;
  const bool has_prism = k[8] != 0 || k[9] != 0 || k[10] != 0 || k[11] != 0;
  const bool is_tilted = k[12] != 0 || k[13] != 0;
  fill_with(lens, sites, tile, [&](F64& x, F64& y) HIPCV_INLINE {
    const F64 r2 = x * x + y * y;
    F64 gain = polynomial(r2, 1, k[0], k[1], k[4]);
    if (is_rational) gain = gain / polynomial(r2, 1, k[5], k[6], k[7]);
    // The tangential terms have a part along the ray, and a part that grows with its squared length.
    gain = gain + all(2 * k[3]) * x + all(2 * k[2]) * y;
    x = x * gain + r2 * (has_prism ? polynomial(r2, k[3] + k[8], k[9]) : all(k[3]));
    y = y * gain + r2 * (has_prism ? polynomial(r2, k[2] + k[10], k[11]) : all(k[2]));
    if (!is_tilted) return;
    const F64 scale = all(1) / (all(tilt[6]) * x + all(tilt[7]) * y + all(tilt[8]));
    y = (all(tilt[3]) * x + all(tilt[4]) * y) * scale;
    x = all(tilt[0]) * x * scale;
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(remap, fill_fisheye)
HIPCV_SIMD_EXPORT(remap, fill_pinhole)
