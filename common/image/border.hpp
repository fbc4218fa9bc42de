// What lies outside a frame.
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

/// For a filter's parameters to derive from.
struct FilterBorderParams : BorderParams {
  constexpr FilterBorderParams() : BorderParams{Border::replicate} {}
};

struct BorderedPlane {
  View view;
  Border border{};
  std::uint32_t color = 0;  ///< From plane_pixel()
};

/// What border_index() gives where the border colour stands in for a sample.
inline constexpr int kUseBorderColor = -1;

/// After how many samples a border that reflects or wraps repeats itself.
constexpr int border_period(int count, Border border) {
  return border == Border::wrap || count == 1 ? count : border == Border::reflect ? 2 * count : 2 * count - 2;
}

/// The sample, of `count`, that stands at any `index`.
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
