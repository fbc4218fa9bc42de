#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/exec/storage.hpp"
#include "kernels/color/curves/curves.hpp"

namespace hipcv::curves {
namespace {

template <class T>
Planned tabulate(const Curve& curve, const PlaneSpec& plane, const Executor& executor) {
  Shape shape = Shape::of(plane);
  std::vector<T> identity(shape.entries);
  for (int value = 0; value < shape.entries; ++value) {
    identity[value] = static_cast<T>(value << plane.low_padding);
  }
  std::vector tables(plane.shape.channels, identity);
  const std::vector<T>& first = tables[plane.kept_channel == 0 ? 1 : 0];
  shape.is_shared = true;
  for (int c = 0; c < plane.shape.channels; ++c) {
    if (c == plane.kept_channel) continue;
    for (int value = 0; value < shape.entries; ++value) {
      const double exact = std::clamp<double>(curve(plane, plane.components[c], value), 0, plane.max_value);
      tables[c][value] = static_cast<T>(std::lrint(exact) << plane.low_padding);
    }
    shape.is_shared = shape.is_shared && tables[c] == first;
  }
  if (shape.is_shared && first == identity) return nullptr;

  std::vector<T> all;
  for (const std::vector<T>& table : tables) {
    std::ranges::copy(shape.is_shared ? first : table, std::back_inserter(all));
  }
  all.resize(all.size() + Shape::kSlack);
  Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(all)), executor);
  HIPCV_TRY(memory);
  return plan_lookup(std::move(*memory), shape, plane, executor);
}

}  // namespace

Planned plan_plane(const Curve& curve, const PlaneSpec& plane, const Executor& executor) {
  return (plane.is_deep() ? tabulate<std::uint16_t> : tabulate<std::uint8_t>)(curve, plane, executor);
}

PlannedRoi plan(const Curve& curve, bool with_chroma, const Layout& layout, const Executor& executor) {
  const bool has_chroma = with_chroma && layout.info().family == Family::yuv;
  return plan_planewise({has_chroma ? Scope::everything : Scope::brightness, false}, layout, executor,
                        [&](const PlaneSpec& plane) { return plan_plane(curve, plane, executor); });
}

PlannedRoi plan(const Gamma& params, const Layout& layout, const Executor& executor) {
  const auto curve = [&](const PlaneSpec& plane, int /*component*/, int value) {
    const double range = plane.white - plane.black;
    return plane.black +
           range * std::pow(std::clamp((value - plane.black) / range, 0.0, 1.0), 1 / params.gamma);
  };
  return plan(curve, false, layout, executor);
}

}  // namespace hipcv::curves
