#include "kernels/geometry/flip/recipe.hpp"

namespace hipcv::flip {

Matrix3 geometry(const Params& params, Size out) {
  const Matrix3 transposition{{0, 1, 0, 1, 0, 0, 0, 0, 1}};
  const Rect reversed{params.reverses_columns ? out.width : 0, params.reverses_rows ? out.height : 0,
                      params.reverses_columns ? -out.width : out.width,
                      params.reverses_rows ? -out.height : out.height};
  return Matrix3::placing(out, reversed) * (params.transposes ? transposition : Matrix3{});
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  if (in.format != out.format || in.info().is_packed_422()) {
    return fail("a flip cannot go from ", in.info().name, " to ", out.info().name);
  }
  if (out.size() != (params.transposes ? Size{in.height, in.width} : in.size())) {
    return fail("this video-direction cannot make ", out.width, "x", out.height, " of ", in.width, "x",
                in.height);
  }
  if (params.transposes && in.interlaced) {
    return fail("video-direction asks for a quarter turn, which would mix the fields of interlaced video");
  }
  const Recipe recipe{params, out};
  return plan_backend(executor, host_stage, device_kernel, recipe);
}

}  // namespace hipcv::flip
