// Colour maths in double precision, from which plans derive their fixed-point coefficients.
#pragma once

#include <array>
#include <cstdint>

#include "common/image/frame.hpp"

namespace hipcv {

/// An affine map of colours: each row is three factors and an offset.
struct ColorMatrix {
  std::array<std::array<double, 4>, 3> rows{};

  Color operator()(const Color& color) const;

  /// Returns the map that applies `other` first, and then this matrix.
  ColorMatrix operator*(const ColorMatrix& other) const;
};

/// Returns the matrix from one layout's values to another's, unclamped. Grey uses only row or column 0.
/// The grey of a YUV frame is its own luma; the grey of an RGB frame uses the output's matrix.
ColorMatrix color_conversion(const Layout& from, const Layout& to);

/// These return the matrices between a layout's sample values and RGB from 0 to 1.
ColorMatrix to_rgb(const Layout& layout);
ColorMatrix from_rgb(const Layout& layout);

/// A colour as users write it: 0xAARRGGBB, in sRGB.
struct Argb {
  std::uint32_t value = 0;

  bool operator==(const Argb&) const = default;
  constexpr int alpha() const { return static_cast<int>(value >> 24); }
};

inline constexpr Argb kOpaqueBlack{0xff000000};

/// Returns a colour's rounded sample value for each component, in the layout's light. Padding is 255.
std::array<int, kMaxComponents> sample_values(Argb color, const Layout& layout);

/// Returns the sample value of nominal white, which in HDR is far brighter than the colour white.
int peak_value(const Layout& layout);

/// Returns one pixel of `color` in a plane, as a little-endian word. The format must be in kPlanewiseFormats.
std::uint32_t plane_pixel(Argb color, const Layout& layout, int plane);

}  // namespace hipcv
