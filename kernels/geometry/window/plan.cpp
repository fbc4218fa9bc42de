#include "kernels/geometry/window/recipe.hpp"

namespace hipcv::window {

Matrix3 geometry(const Params& params, const Layout& in) {
  return Matrix3::shift(-params.x, -(in.interlaced ? params.y & ~1 : params.y));
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  const FormatInfo& format = in.info();
  if (in.format != out.format || !format.is_planewise()) {
    return fail("a crop or border cannot go from ", format.name, " to ", out.info().name);
  }
  Recipe recipe{out};
  for (int p = 0; p < format.planes(); ++p) {
    const auto [shift_x, shift_y] = format.plane_subsampling(p);
    recipe.planes[p] = {{params.x, in.width, out.width, shift_x, 0, params.border},
                        {params.y, in.height, out.height, shift_y, in.interlaced ? 1 : 0, params.border},
                        plane_pixel(params.border_color, in, p),
                        format.low_padding};
  }
  return plan_backend(executor, host_stage, device_kernel, recipe);
}

}  // namespace hipcv::window
