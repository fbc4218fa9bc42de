// Border modes: the values that a filter reads outside the frame. Below, abcd is a row and k the colour.
#pragma once

#include <cstdint>

#include "common/image/color.hpp"
#include "common/numbers.hpp"

namespace hipcv {

enum class Border : std::uint8_t {
  constant,    ///< kk abcd kk
  replicate,   ///< aa abcd dd
  reflect,     ///< ba abcd dc
  reflect101,  ///< cb abcd cb
  wrap,        ///< cd abcd ab
};

struct BorderParams {
  Border border = Border::constant;
  Argb border_color = kOpaqueBlack;
};

/// The base of a filter's parameters. Its default border is `replicate`.
struct FilterBorderParams : BorderParams {
  constexpr FilterBorderParams() : BorderParams{Border::replicate} {}
};

struct BorderedPlane {
  View view;
  Border border{};
  std::uint32_t color = 0;  ///< From plane_pixel()
};

/// border_index() returns this where the border colour takes the place of a sample.
inline constexpr int kUseBorderColor = -1;

/// Returns the period, in samples, of a border that reflects or wraps.
constexpr int border_period(int count, Border border) {
  return border == Border::wrap || count == 1 ? count : border == Border::reflect ? 2 * count : 2 * count - 2;
}

/// Maps any `index` to one of `count` samples, or to kUseBorderColor, by the border mode.
constexpr int border_index(int index, int count, Border border) {
  if (index >= 0 && index < count) return index;
  if (border == Border::constant) return kUseBorderColor;
  if (border == Border::replicate) return clamped(index, 0, count - 1);
  const int period = border_period(count, border);
  const int phase = (index % period + period) % period;
  if (phase < count) return phase;
  return period - phase - (border == Border::reflect ? 1 : 0);
}

}  // namespace hipcv
