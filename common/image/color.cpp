#include "common/image/color.hpp"

#include <algorithm>
#include <cmath>

namespace hipcv {
namespace {

/// A sample value is `zero + unit * v`, where v is 0 to 1, or -0.5 to 0.5 for chroma.
struct Coding {
  double zero;
  double unit;
};

Coding coding(const Layout& layout, int component) {
  const FormatInfo& format = layout.info();
  const auto [part, picture_depth] = layout.weighting;
  const int depth = part == Weighting::Part::none ? format.depth : picture_depth;
  const double level = 1 << (depth - 8);
  const double max_value = (1 << depth) - 1;
  const bool chroma = format.family == Family::yuv && component > 0;
  const Coding own = layout.range == Range::full ? Coding{chroma ? 128 * level : 0, max_value}
                     : chroma                    ? Coding{128 * level, 224 * level}
                                                 : Coding{16 * level, 219 * level};
  if (part == Weighting::Part::none) return own;

  // A weighted frame has the coding of opaque pixels.
  const double zero = Weighting::zero(format.depth);
  const double span = Weighting::span(format.depth);
  if (part == Weighting::Part::weights) return {zero + span, 0};
  return {zero + span * own.zero / max_value, span * own.unit / max_value};
}

/// Returns the matrix from RGB from 0 to 1 to a layout's sample values.
ColorMatrix encoder(const Layout& layout, LumaWeights weights) {
  ColorMatrix quantize;
  for (int c = 0; c < layout.info().colors(); ++c) {
    const auto [zero, unit] = coding(layout, c);
    quantize.rows[c][c] = unit;
    quantize.rows[c][3] = zero;
  }
  if (layout.info().family == Family::rgb) return quantize;

  const auto [red, blue] = weights;
  const double green = 1 - red - blue;
  const double to_u = 0.5 / (1 - blue);
  const double to_v = 0.5 / (1 - red);
  const ColorMatrix to_yuv{
      {{{red, green, blue, 0}, {-red * to_u, -green * to_u, 0.5, 0}, {0.5, -green * to_v, -blue * to_v, 0}}}};
  return quantize * to_yuv;
}

}  // namespace

Color ColorMatrix::operator()(const Color& color) const {
  Color result{};
  for (int r = 0; r < 3; ++r) {
    result[r] = rows[r][0] * color[0] + rows[r][1] * color[1] + rows[r][2] * color[2] + rows[r][3];
  }
  return result;
}

ColorMatrix ColorMatrix::operator*(const ColorMatrix& other) const {
  ColorMatrix product;
  for (int r = 0; r < 3; ++r) {
    product.rows[r][3] = rows[r][3];
    for (int c = 0; c < 4; ++c) {
      for (int k = 0; k < 3; ++k) product.rows[r][c] += rows[r][k] * other.rows[k][c];
    }
  }
  return product;
}

ColorMatrix to_rgb(const Layout& layout) {
  ColorMatrix normalize;
  for (int c = 0; c < 3; ++c) {
    const int source = layout.info().family == Family::gray ? 0 : c;
    const auto [zero, unit] = coding(layout, source);
    normalize.rows[c][source] = 1 / unit;
    normalize.rows[c][3] = -zero / unit;
  }
  if (layout.info().family != Family::yuv) return normalize;

  const auto [red, blue] = layout.matrix;
  const double green = 1 - red - blue;
  const double from_u = 2 * (1 - blue);
  const double from_v = 2 * (1 - red);
  const ColorMatrix from_yuv{
      {{{1, 0, from_v, 0}, {1, -blue * from_u / green, -red * from_v / green, 0}, {1, from_u, 0, 0}}}};
  return from_yuv * normalize;
}

ColorMatrix from_rgb(const Layout& layout) { return encoder(layout, layout.matrix); }

ColorMatrix color_conversion(const Layout& from, const Layout& to) {
  if (from.weighting.part != Weighting::Part::none) return {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
  const bool own_luma = from.info().family == Family::yuv && to.info().family == Family::gray;
  return encoder(to, own_luma ? from.matrix : to.matrix) * to_rgb(from);
}

std::array<int, kMaxComponents> sample_values(Argb color, const Layout& layout) {
  const auto byte = [&](int shift) { return ((color.value >> shift) & 0xff) / 255.0; };
  const FormatInfo& format = layout.info();
  Color rgb{byte(16), byte(8), byte(0)};
  if (const Layout srgb{.format = Format::rgb, .light = {.transfer = Transfer::srgb}};
      differ_in_light(srgb, layout)) {
    rgb = LightConversion(srgb.light, layout.light, ToneMapping::clip)(rgb);
  }
  Color exact = from_rgb(layout)(rgb);
  std::array<int, kMaxComponents> values{};
  for (int c = 0; c < 3; ++c) {
    if (layout.weighting.part != Weighting::Part::none) {
      exact[c] = std::lerp(Weighting::zero(format.depth), exact[c], byte(24));
    }
    values[c] = std::clamp(static_cast<int>(std::lrint(exact[c])), 0, format.max_value());
  }
  values[kAlpha] = format.has_alpha ? static_cast<int>(std::lrint(byte(24) * format.max_value())) : 255;
  return values;
}

int peak_value(const Layout& layout) { return static_cast<int>(std::lrint(from_rgb(layout)({1, 1, 1})[0])); }

std::uint32_t plane_pixel(Argb color, const Layout& layout, int plane) {
  const FormatInfo& format = layout.info();
  const std::array values = sample_values(color, layout);
  std::uint32_t pixel = 0;
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!format.has(c) || format.components[c].plane != plane) continue;
    const int first_bit = 8 * format.components[c].offset * size_of(layout.sample_type());
    pixel |= static_cast<std::uint32_t>(values[c]) << (first_bit + format.low_padding);
  }
  return pixel;
}

}  // namespace hipcv
