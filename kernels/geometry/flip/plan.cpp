#include "kernels/color/convert/convert.hpp"
#include "kernels/filter/deinterlace/deinterlace.hpp"
#include "kernels/geometry/flip/recipe.hpp"

namespace hipcv::flip {
namespace {

Planned transpose_through_444(const Params& params, const Layout& in, const Layout& out,
                              const Executor& executor) {
  Layout full = in;
  Layout turned = out;
  full.format = turned.format = planar_format(Family::yuv, {}, in.info().has_alpha, in.info().depth);
  const Planned first =
      then(convert::plan({}, in, full, executor), plan(params, full, turned, executor), executor, full);
  return then(first, convert::plan({}, turned, out, executor), executor, turned);
}

Planned blend_fields(const Layout& in, const Executor& executor) {
  const auto blend = deinterlace::plan({deinterlace::Method::blend}, in, in, executor);
  HIPCV_TRY(blend);
  return kernel_from([kernel = *blend](const Frame& from, const Frame& to) {
    return kernel->run(from, to, {.after = from});
  });
}

}  // namespace

Matrix3 geometry(const Params& params, Size out) {
  const Matrix3 transposition{{0, 1, 0, 1, 0, 0, 0, 0, 1}};
  const Rect reversed{params.reverses_columns ? out.width : 0, params.reverses_rows ? out.height : 0,
                      params.reverses_columns ? -out.width : out.width,
                      params.reverses_rows ? -out.height : out.height};
  return Matrix3::placing(out, reversed) * (params.transposes ? transposition : Matrix3{});
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  if (in.format != out.format || !in.info().is_planewise()) {
    return fail("a flip cannot go from ", in.info().name, " to ", out.info().name);
  }
  if (out.size() != (params.transposes ? Size{in.height, in.width} : in.size())) {
    return fail("this video-direction cannot make ", out.width, "x", out.height, " of ", in.width, "x",
                in.height);
  }
  if (params.transposes && in.interlaced) {
    Layout progressive = in;
    progressive.interlaced = false;
    return then(blend_fields(in, executor), plan(params, progressive, out, executor), executor);
  }
  const FormatInfo& format = in.info();
  if (params.transposes && format.depth > 8 && format.chroma.shift_x != format.chroma.shift_y) {
    return transpose_through_444(params, in, out, executor);
  }
  const Recipe recipe{params, out};
  return plan_backend(executor, host_stage, device_kernel, recipe);
}

}  // namespace hipcv::flip
