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

int LookupStage::look_up(int channel, int value) const {
  const int index = channel * shape_.entries + value;
  if (!plane_.is_deep()) return tables_.get()[index];
  return reinterpret_cast<const std::uint16_t*>(tables_.get())[index] >> shape_.low_padding;
}

SharedStage LookupStage::followed_by(const Stage& next, const Executor& executor) const {
  const auto* second = dynamic_cast<const LookupStage*>(&next);
  if (second == nullptr || second->plane_.kept_channel != plane_.kept_channel) return nullptr;
  const auto both = [&](const PlaneSpec& plane, int component, int value) {
    const auto channel =
        static_cast<int>(std::ranges::find(plane.components, component) - plane.components.begin());
    return second->look_up(channel, look_up(channel, value));
  };
  const Planned kernel = plan_plane(both, plane_, executor);
  return kernel && *kernel ? as_one_stage(**kernel, {plane_.shape}) : nullptr;
}

std::optional<DeviceStep> LookupStage::on_device() const {
  const std::size_t bytes = std::size_t{1} * shape_.entries * plane_.shape.pixel_bytes();
  DeviceStep step = plain_step([this, bytes](gpu::Stream& stream) -> Planned {
    Result<gpu::Memory> memory =
        allocate_copy(std::as_bytes(std::span(tables(), bytes + Shape::kSlack)), {.stream = &stream});
    HIPCV_TRY(memory);
    return device_kernel(std::move(*memory), shape_, plane_, stream);
  });
  if (plane_.is_deep()) return step;
  std::vector<std::uint8_t>& table = step.as_tables.emplace()[0];
  table.assign(tables(), tables() + bytes);
  if (plane_.kept_channel != PlaneSpec::kNoChannel) {
    const std::span kept = std::span(table).subspan(plane_.kept_channel * shape_.entries, shape_.entries);
    std::iota(kept.begin(), kept.end(), 0);
  }
  return step;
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
