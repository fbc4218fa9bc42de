#include <cmath>

#include "common/image/color.hpp"
#include "kernels/color/convert/convert.hpp"
#include "kernels/color/convert/recipe.hpp"
#include "kernels/color/convert/route.hpp"

namespace hipcv::convert {
namespace {

Packing packing_of(const FormatInfo& format) {
  if (format.family == Family::gray) return Packing::gray;
  if (format.is_packed_422()) return Packing::packed422;
  if (format.planes() > 1) return format.planes() == 2 ? Packing::semi_planar : Packing::planar;
  return format.has(kAlpha) ? Packing::packed4 : Packing::packed3;
}

Side side_of(const FormatInfo& format) {
  const auto& [first, second, third, fourth] = format.components;
  return {packing_of(format),
          {first.plane, second.plane, third.plane},
          format.chroma,
          third.offset < second.offset,
          format.has(kAlpha) ? fourth.offset == 0 : format.is_packed_422() && first.offset != 0};
}

bool mixes(const Layout& in, const Layout& out) {
  const Family family = in.info().family;
  if (in.range != out.range) return true;
  if (family == Family::gray && out.info().family == Family::rgb) return false;
  if (family == Family::yuv && out.info().family == Family::gray) return false;
  return family != out.info().family || (family == Family::yuv && in.matrix != out.matrix);
}

bool is_direct(resample::Chroma chroma, const Layout& in, const Layout& out) {
  const FormatInfo& from = in.info();
  const FormatInfo& to = out.info();
  if (from.depth != 8 || to.depth != 8 || to.has_alpha_plane()) return false;
  if (from.has_alpha_plane() && to.has_alpha) return false;
  if (!from.is_subsampled() && !to.is_subsampled()) return true;

  const bool resited_x =
      (from.chroma.shift_x & to.chroma.shift_x) != 0 && in.siting.cosited_x != out.siting.cosited_x;
  const bool resited_y =
      (from.chroma.shift_y & to.chroma.shift_y) != 0 && in.siting.cosited_y != out.siting.cosited_y;
  const bool interpolates = chroma != resample::Chroma::repeat && from.chroma != to.chroma;
  const bool pairs_field_rows = in.interlaced && from.chroma.shift_y != to.chroma.shift_y;
  const bool mixes_chroma = from.is_subsampled() && to.family == Family::yuv && mixes(in, out);
  return !(resited_x || resited_y || interpolates || pairs_field_rows || mixes_chroma);
}

Recipe make_recipe(const Layout& in, const Layout& out) {
  Recipe recipe{in.size(),           side_of(in.info()),
                side_of(out.info()), in.info().has_alpha && out.info().has_alpha,
                mixes(in, out),      {}};
  const ColorMatrix matrix = color_conversion(in, out);
  const Color middle = matrix({128, 128, 128});
  for (int r = 0; r < 3; ++r) {
    for (int c = 0; c < 3; ++c) {
      recipe.mix[r].factors[c] = static_cast<int>(std::lrint(std::ldexp(matrix.rows[r][c], kFactorBits)));
    }
    recipe.mix[r].offset = static_cast<int>(std::lrint(std::ldexp(middle[r] + 0.5, kSumBits)));
  }
  return recipe;
}

/// Returns the chroma samples of these pixels: one for each pair if pairs share theirs, or else one for each
/// pixel, in which case it clears `shift`.
SampleMap::Indices chroma_of(SampleMap::Indices pixels, int& shift) {
  for (int& index : pixels) index >>= shift;
  SampleMap::Indices pairs;
  for (std::size_t i = 0; i < pixels.size() && shift != 0; i += 2) {
    pairs.push_back(pixels[i]);
    if (pixels[std::min(i + 1, pixels.size() - 1)] != pixels[i]) shift = 0;
  }
  return shift != 0 ? pairs : pixels;
}

}  // namespace

std::optional<SampleMap> narrow_recipe(Recipe& recipe, const SampleMap& wanted, const Layout& in,
                                       const Layout& out) {
  const FormatInfo& from = in.info();
  if (from.is_packed_422() || !wanted.keeps_pixels_of(out)) return std::nullopt;
  const SampleMap::Plane& pixels = wanted.planes[0];
  recipe.size = {static_cast<int>(pixels.columns.size()), static_cast<int>(pixels.rows.size())};
  const SampleMap::Plane chroma{chroma_of(pixels.columns, recipe.in.chroma.shift_x),
                                chroma_of(pixels.rows, recipe.in.chroma.shift_y)};
  SampleMap input;
  for (int p = 0; p < from.planes(); ++p) {
    input.planes.push_back(from.plane_subsampling(p) == Subsampling{} ? pixels : chroma);
  }
  return input;
}

Planned plan_direct(resample::Chroma chroma, const Layout& in, const Layout& out, const Executor& executor) {
  if (!is_direct(chroma, in, out)) return nullptr;
  const Recipe recipe = make_recipe(without_alpha_plane(in), out);
  return executor.stream != nullptr ? device_kernel(recipe, {}, *executor.stream)
                                    : chain_of(host_stage[executor.target](recipe, in, out), executor);
}

Layout as_converted(Layout in, const Layout& out, ToneMapping tone_mapping) {
  if (tone_mapping == ToneMapping::none) in.light = out.light;
  return in;
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  if (in.size() != out.size()) return fail("a conversion cannot change the size");
  const bool linear = params.chroma_interpolation == ChromaInterpolation::linear;
  return plan_route(params,
                    {.filter = {resample::Interpolation::nearest},
                     .chroma = linear ? resample::Chroma::interpolate : resample::Chroma::repeat,
                     .placement = out.bounds()},
                    in, out, executor);
}

}  // namespace hipcv::convert
