// Source positions of output samples, in fixed point. Both back ends compute them by tiles, to the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "common/image/frame.hpp"
#include "kernels/geometry/warp/warp.hpp"

namespace hipcv::warp {

inline constexpr int kFractionBits = 14;
inline constexpr int kOne = 1 << kFractionBits;

/// The x of a position that is not finite.
inline constexpr int kInvalidPosition = std::numeric_limits<int>::min();

struct Position {
  int x = 0;
  int y = 0;
};

inline constexpr int kTileWidth = 64;
inline constexpr int kTileHeight = 16;

/// A tile's positions. A map stores its tiles in row-major order, so both back ends read it sequentially.
struct TilePositions {
  struct Row {
    std::array<int, kTileWidth> x;
    std::array<int, kTileWidth> y;
  };
  std::array<Row, kTileHeight> rows;
};

/// One coordinate of an affine map. For i columns and j rows into a tile, it is `anchor + reach(i, j)`.
struct AffineAxis {
  static constexpr int kAnchorBits = 18;  ///< Extra fractional bits beyond kFractionBits, as is kStepBits
  static constexpr int kStepBits = 6;
  /// The largest source distance between adjacent samples, in pixels, for which reach() cannot overflow.
  static constexpr int kLongestStep = (1 << (31 - kFractionBits - kStepBits)) / (kTileWidth + kTileHeight);

  std::int64_t per_column = 0;
  std::int64_t per_row = 0;
  std::int64_t origin = 0;
  int column_step = 0;
  int row_step = 0;

  constexpr int anchor(int left, int top) const {
    return static_cast<int>((per_column * left + per_row * top + origin + (1 << (kAnchorBits - 1))) >>
                            kAnchorBits);
  }
  constexpr int reach(int i, int j) const { return round_shift(column_step * i + row_step * j, kStepBits); }
};

/// A projective map over one tile. A float is too coarse for a position in a wide frame, but not for its
/// offset from an anchor. At i columns and j rows from the anchor, a coordinate is
/// `anchor + int(rest + (a i + b j) / (1 + g i + h j))`.
struct TileProjection {
  static constexpr double kFarthestAnchor = 32768.0 * kOne;
  static constexpr float kLongestReach = (32768.0F + kFarthest) * kOne;

  struct Axis {
    int anchor = 0;
    float rest = 0;
    float a = 0;
    float b = 0;
  };

  int column = 0;  ///< The anchor's column and row in the tile
  int row = 0;
  float g = 0;
  float h = 0;
  Axis x;
  Axis y;

  /// The anchor is the tile's corner farthest from the horizon (where the denominator is 0), so its source
  /// position is never much farther out than those of the rest of the tile.
  constexpr TileProjection(const Matrix3& map, int left, int top) {
    const auto& m = map.m;
    const double middle =
        m[6] * (left + (kTileWidth - 1) / 2.0) + m[7] * (top + (kTileHeight - 1) / 2.0) + m[8];
    column = (m[6] > 0) == (middle > 0) ? kTileWidth - 1 : 0;
    row = (m[7] > 0) == (middle > 0) ? kTileHeight - 1 : 0;
    const double at_x = left + column;
    const double at_y = top + row;
    const double scale = 1 / (m[6] * at_x + m[7] * at_y + m[8]);
    g = static_cast<float>(m[6] * scale);
    h = static_cast<float>(m[7] * scale);
    const auto axis = [&](double across, double down, double origin) {
      const double exact = (across * at_x + down * at_y + origin) * scale;
      const double fixed = exact * kOne;
      const int anchor = fixed > -kFarthestAnchor
                             ? static_cast<int>(fixed < kFarthestAnchor ? fixed : kFarthestAnchor)
                             : -static_cast<int>(kFarthestAnchor);
      return Axis{anchor, static_cast<float>(fixed - anchor),
                  static_cast<float>((across - m[6] * exact) * (scale * kOne)),
                  static_cast<float>((down - m[7] * exact) * (scale * kOne))};
    };
    x = axis(m[0], m[1], m[2]);
    y = axis(m[3], m[4], m[5]);
  }

  constexpr Position operator()(int tile_column, int tile_row) const {
    const auto i = static_cast<float>(tile_column - column);
    const auto j = static_cast<float>(tile_row - row);
    const float scale = 1 / (g * i + (h * j + 1));
    const float reach_x = (x.a * i + x.b * j) * scale + x.rest;
    const float reach_y = (y.a * i + y.b * j) * scale + y.rest;
    if (reach_x * 0 + reach_y * 0 != 0) return {kInvalidPosition, 0};
    return {x.anchor + static_cast<int>(clamped(reach_x, -kLongestReach, kLongestReach)),
            y.anchor + static_cast<int>(clamped(reach_y, -kLongestReach, kLongestReach))};
  }
};

/// The positions for planes of one shape.
struct Positions {
  enum class Kind : std::uint8_t { affine, projective, mapped };

  Kind kind = Kind::affine;
  AffineAxis x{};
  AffineAxis y{};
  Matrix3 projection{};
  const TilePositions* tiles = nullptr;  ///< In the executor's memory
};

/// Returns the matrix that maps a plane's sample coordinates to the sample's site in the frame.
inline Matrix3 siting_of(const Layout& layout, int plane) {
  const auto [shift_x, shift_y] = layout.info().plane_subsampling(plane);
  return {{1.0 + shift_x, 0, layout.siting.cosited_x ? 0 : shift_x / 2.0, 0, 1.0 + shift_y,
           layout.siting.cosited_y ? 0 : shift_y / 2.0, 0, 0, 1}};
}

}  // namespace hipcv::warp
