#include "kernels/color/convert/route.hpp"

#include "common/exec/roi.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/color/convert/recipe.hpp"
#include "kernels/color/light/light.hpp"
#include "kernels/color/repack/repack.hpp"

namespace hipcv::convert {
namespace {

/// The resampler is fastest at up to this depth, which has two bits to spare for a 12-bit output.
constexpr int kFastDepth = 14;

int working_depth(const Layout& out) { return out.info().depth <= kFastDepth - 2 ? kFastDepth : 16; }

bool moves_no_pixel(const resample::Params& job, const Layout& in, const Layout& out) {
  return in.size() == out.size() && job.placement == out.bounds() && job.window.empty();
}

/// Plans for formats that the resampler takes, and one light. Returns null if nothing would change.
Planned plan_in_one_light(resample::Params job, const Layout& in, const Layout& out,
                          const Executor& executor) {
  const bool is_still = moves_no_pixel(job, in, out) && !out.tensor_type;
  const bool has_padding = out.info().has(kAlpha) && !out.info().has_alpha;
  if (is_still && same_pixels(in, out) && !has_padding) return nullptr;
  if (is_still && job.filter.interpolation == resample::Interpolation::nearest) {
    Planned direct = plan_direct(job.chroma, in, out, executor);
    if (!direct || *direct) return direct;
  }

  const Subsampling from = in.info().chroma;
  const Subsampling to = out.info().chroma;
  const bool averages_chroma = to.shift_x > from.shift_x || to.shift_y > from.shift_y;
  if (job.filter.interpolation == resample::Interpolation::nearest && !averages_chroma) {
    return resample::plan(job, in, out, executor);
  }
  const auto plan_for = [=](const Layout& any_in, const Layout& any_out) {
    return resample::plan(job, any_in, any_out, executor);
  };
  return alpha::weighted(plan_for, in, out,
                         {intersect(job.placement, out.bounds()), out.info().depth == 8 ? kFastDepth : 16},
                         executor);
}

/// Returns the layout in which light is converted, with the colours of `like`.
Layout layout_for_light(Layout like, const Layout& out, Size size, Subsampling chroma, bool has_alpha) {
  const Family family = like.info().family;
  const bool stays_rgb = family == Family::rgb && chroma == Subsampling{};
  return {
      .format = planar_format(stays_rgb ? Family::rgb : Family::yuv, chroma, has_alpha, working_depth(out)),
      .width = size.width,
      .height = size.height,
      .matrix = family == Family::yuv ? like.matrix : kBt709,
      .range = like.range,
      .siting = out.siting,
      .interlaced = out.interlaced,
      .light = like.light};
}

Planned plan_through_light(const Params& params, const resample::Params& job, const Layout& in,
                           const Layout& out, const Executor& executor) {
  const Rect picture = intersect(job.placement, out.bounds());
  const bool is_premultiplied = params.is_premultiplied && in.info().has_alpha;
  const bool has_alpha = is_premultiplied || (in.info().has_alpha && out.info().has_alpha);
  Subsampling chroma = is_premultiplied ? Subsampling{} : out.info().chroma;
  if (out.interlaced) chroma.shift_y = 0;
  Layout before = layout_for_light(in, out, {picture.width, picture.height}, chroma, has_alpha);
  const Layout after = layout_for_light(out, out, before.size(), chroma, has_alpha);

  const resample::Params first{
      job.filter,
      job.chroma,
      {job.placement.x - picture.x, job.placement.y - picture.y, job.placement.width, job.placement.height},
      {},
      {},
      job.window};
  if (!has_alpha && in.info().depth > 8 && moves_no_pixel(first, in, before)) {  // The input may do as it is.
    before.format = planar_format(before.info().family, chroma, false, in.info().depth);
  }
  const resample::Params last{{resample::Interpolation::nearest},
                              resample::Chroma::repeat,
                              picture,
                              job.border_color,
                              job.normalization,
                              {},
                              job.dithers};
  const Planned lit =
      then(plan_in_one_light(first, in, before, executor),
           light::plan({params.tone_mapping, is_premultiplied, out.info().depth}, before, after, executor),
           executor, before);
  return then(lit, plan_in_one_light(last, after, out, executor), executor, after);
}

Planned plan_steps(const Params& params, const resample::Params& job, const Layout& in, const Layout& out,
                   const Executor& executor) {
  if (!resampler_takes(in.format)) {
    return then(repack::plan_unpack(in, executor), plan_steps(params, job, unpacked(in), out, executor),
                executor, unpacked(in));
  }
  if (!resampler_takes(out.format)) {
    return then(plan_steps(params, job, in, unpacked(out), executor), repack::plan_pack(out, executor),
                executor, unpacked(out));
  }
  return differ_in_light(in, out) ? plan_through_light(params, job, in, out, executor)
                                  : plan_in_one_light(job, in, out, executor);
}

}  // namespace

Planned plan_route(const Params& params, resample::Params job, const Layout& in, const Layout& out,
                   const Executor& executor) {
  job.dithers = params.dither == Dither::ordered;
  Planned route = plan_steps(params, job, as_converted(in, out, params.tone_mapping), out, executor);
  HIPCV_TRY(route);
  if (!*route) return copy_kernel(out, executor);
  HIPCV_TRY(allocate_buffers(**route, in.shape(), out.shape()));
  return route;
}

}  // namespace hipcv::convert
