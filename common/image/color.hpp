// Colour maths in double precision, from which plans derive their fixed-point coefficients.
#pragma once

#include <array>
#include <cstdint>

#include "common/image/frame.hpp"

namespace hipcv {

using Color = std::array<double, 3>;

/// An affine map of colours: each row is three factors and an offset.
struct ColorMatrix {
  std::array<std::array<double, 4>, 3> rows{};

  Color operator()(const Color& color) const;

  /// `other`, then this.
  ColorMatrix operator*(const ColorMatrix& other) const;
};

/// From one layout's sample values to another's, unclipped. Grey uses only the first row or column.
/// The grey of a YUV frame is its own luma; the grey of an RGB frame uses the output's matrix.
ColorMatrix color_conversion(const Layout& from, const Layout& to);

/// A colour as users write it: 0xAARRGGBB, full range.
struct Argb {
  std::uint32_t value = 0;

  bool operator==(const Argb&) const = default;
  constexpr int alpha() const { return static_cast<int>(value >> 24); }
};

inline constexpr Argb kOpaqueBlack{0xff000000};

/// A colour's rounded sample value for each component of a layout. Padding is 255.
std::array<int, kMaxComponents> sample_values(Argb color, const Layout& layout);

/// The bytes of one pixel of that colour in a plane, the first byte lowest. The format is in
/// kPlanewiseFormats.
std::uint32_t plane_pixel(Argb color, const Layout& layout, int plane);

}  // namespace hipcv
