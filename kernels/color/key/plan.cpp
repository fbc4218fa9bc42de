#include <cmath>

#include "kernels/color/convert/convert.hpp"
#include "kernels/color/key/key.hpp"
#include "kernels/color/key/recipe.hpp"
#include "kernels/color/repack/repack.hpp"

namespace hipcv::key {
namespace {

constexpr double kLeastRamp = 1.0 / 256;
constexpr double kMostRestored = 0.75;
constexpr double kLeastChroma = 0.02;

/// Returns the matrix from a layout's samples to BT.709's luma, Cb and Cr, each with a range of 1.
ColorMatrix to_chroma(const Layout& layout) {
  const Layout yuv{.format = Format::y444, .matrix = kBt709, .light = layout.light};
  const ColorMatrix normalize{
      {{{1.0 / 255, 0, 0, 0}, {0, 1.0 / 255, 0, -128.0 / 255}, {0, 0, 1.0 / 255, -128.0 / 255}}}};
  return normalize * color_conversion(layout, yuv);
}

Color color_in(Argb color, const Layout& layout) {
  const std::array values = sample_values(color, layout);
  return {1.0 * values[0], 1.0 * values[1], 1.0 * values[2]};
}

Recipe make_recipe(const Params& params, const Layout& layout, bool reads_alpha) {
  const FormatInfo& format = layout.info();
  const int first_color = format.has_fourth_channel() && format.components[kAlpha].offset == 0 ? 1 : 0;
  const ColorMatrix matrix = to_chroma(layout);
  const Color key = color_in(params.key_color, layout);
  const Color black = color_in(kOpaqueBlack, layout);
  const auto [luma, blue, red] = matrix(key);
  const double squared = blue * blue + red * red;

  Matte matte{};
  for (int c = 0; c < 4; ++c) {
    const Component& place = format.components[c];
    const int i = c == 3 ? c : format.has_alpha_plane() ? place.plane : place.offset - first_color;
    const bool is_luma = c == 0 && format.family == Family::yuv;  // Its factors are only rounding errors.
    const double of_blue = is_luma ? 0 : matrix.rows[1][c];
    const double of_red = is_luma ? 0 : matrix.rows[2][c];
    matte.along[i] = static_cast<float>((of_blue * blue + of_red * red) / squared);
    matte.across[i] = static_cast<float>((of_blue * red - of_red * blue) / squared);
    if (c == 3) break;
    matte.black[i] = static_cast<float>(black[c]);
    matte.key[i] = static_cast<float>(key[c] - black[c]);
  }
  const double clear = std::max(1 - params.similarity, kLeastRamp);
  matte.clear = static_cast<float>(clear);
  matte.per_share = static_cast<float>(1 / std::clamp(params.smoothness, kLeastRamp, clear));
  matte.spill = static_cast<float>(params.spill);
  matte.most_restored = static_cast<float>(std::min(clear, kMostRestored));
  matte.highest = static_cast<float>(format.max_value());
  return {matte, layout.size(), format.chroma, layout.siting, layout.interlaced, reads_alpha, first_color};
}

/// Returns whether the kernel for `out` can read `in` as it is.
bool has_colors_of(Layout in, const Layout& out) {
  const FormatInfo& from = in.info();
  const FormatInfo& to = out.info();
  const auto lies_alike = [&](int c) {
    const Component& a = from.components[c];
    const Component& b = to.components[c];
    return a.plane == b.plane && a.offset == b.offset && a.step == b.step;
  };
  if (!from.is_planewise() || from.family != to.family || from.chroma != to.chroma ||
      from.depth != to.depth) {
    return false;
  }
  in.format = out.format;
  return lies_alike(0) && lies_alike(1) && lies_alike(2) && same_pixels(in, out);
}

}  // namespace

Status check(const Params& params) {
  const Layout rgb{Format::rgb};
  const auto [luma, blue, red] = to_chroma(rgb)(color_in(params.key_color, rgb));
  if (std::hypot(blue, red) >= kLeastChroma) return {};
  return fail(
      "key-color is grey, or nearly, and has no hue to key. Give the screen's colour, such as 0xff00b140");
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  if (!out.info().has_alpha) {
    return fail("the output's format, ", out.info().name,
                ", has no alpha. Put hipcvmix after this element, or allow A420 or BGRA");
  }
  const Layout keyed = unpacked(out);
  const Layout source = in.info().has_alpha ? keyed : without_alpha_plane(keyed);
  const Planned converting =
      has_colors_of(in, keyed) ? nullptr
                               : convert::plan({.chroma_interpolation = convert::ChromaInterpolation::linear},
                                               in, source, executor);
  const Planned keying = plan_backend(executor, host_stage, device_kernel,
                                      make_recipe(params, keyed, in.info().has_alpha), keyed);
  const Planned packing = out.info().is_planewise() ? nullptr : repack::plan_pack(out, executor);
  Planned chain = then(then(converting, keying, executor, source), packing, executor, keyed);
  HIPCV_TRY(chain);
  HIPCV_TRY(allocate_buffers(**chain, in.shape(), out.shape()));
  return chain;
}

}  // namespace hipcv::key
