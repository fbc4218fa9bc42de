#include "kernels/color/repack/recipe.hpp"
#include "kernels/color/repack/repack.hpp"

namespace hipcv::repack {
namespace {

Recipe::Plane plane_of(const Layout& layout, int plane) {
  const FormatInfo& format = layout.info();
  const auto& [luma, u, v, alpha] = format.components;
  if (format.storage == Storage::v210) return {Group::v210, {0, 1, 2}};
  if (format.is_packed_422()) {
    return {luma.offset == 0 ? Group::yuyv : Group::uyvy,
            u.offset < v.offset ? std::array{0, 1, 2, 0} : std::array{0, 2, 1, 0}};
  }
  const int channels = layout.plane(plane).channels;
  Recipe::Plane result{format.storage == Storage::words ? Group::word
                       : channels == 1                  ? Group::one
                       : channels == 2                  ? Group::two
                                                        : Group::four,
                       {}};
  for (int c = 0; c < kMaxComponents; ++c) {
    if (!format.has(c) || format.components[c].plane != plane) continue;
    result.parts[format.components[c].offset] = unpacked(layout).info().components[c].plane;
  }
  return result;
}

Planned plan_either(const Layout& packed, bool packs, const Executor& executor) {
  Recipe recipe{packed, packs, {}};
  for (int p = 0; p < packed.info().planes(); ++p) recipe.planes.push_back(plane_of(packed, p));
  return plan_backend(executor, host_stage, device_kernel, recipe);
}

}  // namespace

Planned plan_unpack(const Layout& packed, const Executor& executor) {
  return plan_either(packed, false, executor);
}
Planned plan_pack(const Layout& packed, const Executor& executor) {
  return plan_either(packed, true, executor);
}

}  // namespace hipcv::repack
