#include "kernels/boxes/boxes.hpp"

#include "kernels/areas/areas.hpp"

namespace hipcv::boxes {
namespace {

Rect grown(const Rect& rect, int by) {
  return {rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

}  // namespace

Painter::Painter(const Layout& layout, const Executor& executor)
    : layout_(layout),
      copier_(areas::plan_copy(layout, executor)),
      kernel_(executor.stream != nullptr ? device_kernel(shapes_, layout, *executor.stream)
                                         : host_kernel(shapes_, layout, executor)) {}

bool Painter::set_boxes(std::span<const Box> boxes) {
  shapes_.clear();
  for (const Box& box : boxes) {
    if (box.rect.empty() || box.thickness < kSolid) continue;
    add(box.rect, {}, box.thickness == kSolid ? box.color : box.fill);
    if (box.thickness <= 0) continue;
    const Rect outer = grown(box.rect, (box.thickness - 1) / 2);
    add(outer, grown(outer, -box.thickness), box.color);
  }
  return !shapes_.empty();
}

Status Painter::run(const Frame& in, const Frame& out) {
  HIPCV_TRY(copier_->run(in, out));
  return kernel_->run(out, out);
}

void Painter::add(const Rect& outer, const Rect& hole, Argb color) {
  Shape shape{intersect(outer, layout_.bounds()), intersect(hole, layout_.bounds()), {}, color.alpha()};
  if (shape.alpha == 0 || shape.outer.empty() || shape.outer == shape.hole) return;
  if (shape.hole.empty()) shape.hole = {shape.outer.x, shape.outer.y, 0, 0};
  const std::array values = sample_values({color.value | kOpaqueBlack.value}, layout_);
  for (int c = 0; c < kMaxComponents; ++c) {
    const Component& place = layout_.info().components[c];
    if (place.step != 0) shape.samples[place.plane][place.offset] = static_cast<std::uint16_t>(values[c]);
  }
  shapes_.push_back(shape);
}

Result<std::unique_ptr<Painter>> plan(const Layout& layout, const Executor& executor) {
  if (layout.info().is_packed_422()) return fail("boxes cannot be drawn on ", layout.info().name);
  return std::make_unique<Painter>(layout, executor);
}

}  // namespace hipcv::boxes
