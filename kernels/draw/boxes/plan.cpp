#include "kernels/color/alpha/alpha.hpp"
#include "kernels/draw/boxes/boxes.hpp"

#include <cmath>

#include "common/exec/roi.hpp"

namespace hipcv::boxes {
namespace {

Rect grown(const Rect& rect, int by) {
  return {rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

Argb legible_on(Argb color) {
  const auto part = [&](int shift) { return (color.value >> shift & 0xff) / 255.0; };
  const double luma =
      kBt601.red * part(16) + (1 - kBt601.red - kBt601.blue) * part(8) + kBt601.blue * part(0);
  return luma > 0.55 ? kOpaqueBlack : Argb{0xffffffff};
}

Rect drawn_area(const Drawing& drawing) {
  Rect area;
  for (const Shape& shape : drawing.shapes) area = enclose(area, shape.outer);
  return area;
}

/// Translates a drawing on planes with alpha for one of their weighted layouts.
Drawing weighted_drawing(Drawing drawing, const Layout& layout) {
  const double zero = Weighting::zero(layout.info().depth);
  const double span = Weighting::span(layout.info().depth);
  for (Shape& shape : drawing.shapes) {
    const double opaque = shape.samples[kAlpha][0];
    for (auto& plane : std::span(shape.samples).first(kAlpha)) {
      const double share = layout.weighting.part == Weighting::Part::colors ? plane[0] / opaque : 1;
      plane[0] = static_cast<std::uint16_t>(std::lrint(zero + span * share));
    }
  }
  return drawing;
}

}  // namespace

const Drawing& DrawingBuilder::build(std::span<const Box> boxes, const Typeface& typeface) {
  drawing_.shapes.clear();
  lettering_.begin(typeface);
  lacks_captions_ = false;
  for (const Box& box : boxes) {
    if (box.rect.empty() || box.thickness < kSolid) continue;
    add(box.rect, {}, box.thickness == kSolid ? box.color : box.fill);
    const Rect outer = grown(box.rect, std::max(box.thickness - 1, 0) / 2);
    if (box.thickness > 0) add(outer, grown(outer, -box.thickness), box.color);
    if (typeface.render && box.color.alpha() != 0) add_caption(box, outer, typeface);
  }
  drawing_.ink = lettering_.ink();
  drawing_.ink_version = lettering_.ink_version();
  return drawing_;
}

void DrawingBuilder::add(const Rect& outer, const Rect& hole, Argb color, const Stencil& stencil) {
  Shape shape{
      intersect(outer, layout_.bounds()), intersect(hole, layout_.bounds()), {}, color.alpha(), stencil};
  if (shape.alpha == 0 || shape.outer.empty() || shape.outer == shape.hole) return;
  if (shape.hole.empty()) shape.hole = {shape.outer.x, shape.outer.y, 0, 0};
  auto& [known, samples] = recent_colors_[stencil.size.width != 0 ? 1 : 0];
  if (std::exchange(known, color) != color) samples = draw::opaque_samples(color, layout_);
  shape.samples = samples;
  drawing_.shapes.push_back(shape);
}

void DrawingBuilder::add_caption(const Box& box, const Rect& outline, const Typeface& typeface) {
  if (intersect(box.rect, layout_.bounds()).empty()) return;
  std::array<Stencil, std::tuple_size_v<decltype(box.caption)>> words{};
  Size size;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (box.caption[i].empty()) continue;
    const Stencil* word = lettering_.stencil_of(box.caption[i], typeface);
    lacks_captions_ = lacks_captions_ || word == nullptr;
    if (word == nullptr) return;
    words[i] = *word;
    size = {size.width + word->size.width, std::max(size.height, word->size.height)};
  }
  const auto place = [](int wanted, int length, int room, int grain) {
    return std::max(std::min(wanted, room - length), 0) / grain * grain;
  };
  const Size grain = lettering_.grain();
  int x = place(outline.x, size.width, layout_.width, grain.width);
  const int y = place(outline.y - size.height, size.height, layout_.height, grain.height);
  const int gap = clamped(outline.y - y - size.height, 0, grain.height - 1);  // Left by the alignment
  add({x, y, size.width, size.height + gap}, {}, box.color);
  for (const Stencil& word : words) {
    add({x, y + (size.height - word.size.height) / 2 / grain.height * grain.height, word.size.width,
         word.size.height},
        {}, legible_on(box.color), word);
    x += word.size.width;
  }
}

PlannedWith<const Drawing&> plan(const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check_format(layout));
  const auto plan_for = [=](const Layout& any) -> PlannedWith<const Drawing&> {
    return executor.stream != nullptr ? device_kernel(any, *executor.stream)
                                      : host_kernel[executor.target](any, executor);
  };
  // The kernels can read the alpha under a pixel only where it is in the same plane.
  const auto planned =
      layout.info().has_alpha_plane()
          ? alpha::weighted_painter<Drawing>(plan_for, layout, executor, drawn_area, weighted_drawing)
          : plan_for(layout);
  HIPCV_TRY(planned);
  return kernel_from<const Drawing&>(
      [painter = *planned, copier = copy_kernel(layout, executor)](const Frame& in, const Frame& out,
                                                                   const Drawing& drawing) -> Status {
        HIPCV_TRY(copier->run(in, out));
        return drawing.shapes.empty() ? Status() : painter->run(out, out, drawing);
      });
}

}  // namespace hipcv::boxes
