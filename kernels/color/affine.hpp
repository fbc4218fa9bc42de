// A colour matrix in floats, with its sums in a fixed order so that every back end gives the same result.
#pragma once

#include <cmath>

#include "common/image/color.hpp"

namespace hipcv {

using Triple = std::array<float, 3>;

constexpr float clamp_within(float value, float low, float high) {
  return __builtin_fminf(__builtin_fmaxf(value, low), high);
}

struct Affine {
  static constexpr double kNegligible = 1e-9;

  std::array<std::array<float, 4>, 3> rows{};

  static Affine of(const ColorMatrix& matrix) {
    Affine affine;
    for (int r = 0; r < 3; ++r) {
      std::ranges::transform(matrix.rows[r], affine.rows[r].begin(), [](double factor) {
        return std::abs(factor) < kNegligible ? 0 : static_cast<float>(factor);
      });
    }
    return affine;
  }

  /// Luma is added last, so that pixels with the same chroma can share the rest of the sum.
  constexpr float row(int r, const Triple& c) const {
    return (rows[r][1] * c[1] + rows[r][2] * c[2] + rows[r][3]) + rows[r][0] * c[0];
  }

  constexpr Triple operator()(const Triple& c) const { return {row(0, c), row(1, c), row(2, c)}; }
};

}  // namespace hipcv
