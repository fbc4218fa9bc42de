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

const Drawing& DrawingBuilder::build(const Scene& scene, const Typeface& typeface) {
  return build(scene.boxes, scene, typeface);
}

const Drawing& DrawingBuilder::build(std::span<const Box> boxes, const Typeface& typeface) {
  return build(boxes, {}, typeface);
}

const Drawing& DrawingBuilder::build(std::span<const Box> boxes, const Scene& others,
                                     const Typeface& typeface) {
  drawing_.shapes.clear();
  drawing_.capsules.clear();
  drawing_.masks.clear();
  lettering_.begin(typeface);
  lacks_captions_ = false;
  lacks_tints_ = false;
  for (const Tint& tint : others.tints) add_tint(tint);
  for (const Box& box : boxes) add_box(box, typeface);
  for (const Stroke& stroke : others.strokes) add_stroke(stroke);
  for (const Note& note : others.notes) {
    if (std::isnan(note.corner.x) || std::isnan(note.corner.y)) continue;
    const auto whole = [](double at) {
      return static_cast<int>(std::lround(std::clamp<double>(at, 0, kMaxFrameSide)));
    };
    add_caption({&note.text, 1}, whole(note.corner.x), whole(note.corner.y), false, note.color, typeface);
  }
  drawing_.ink = lettering_.ink();
  drawing_.ink_version = lettering_.ink_version();
  return drawing_;
}

void DrawingBuilder::add(Shape shape, Argb color) {
  shape.outer = intersect(shape.outer, layout_.bounds());
  shape.hole = intersect(shape.hole, layout_.bounds());
  shape.alpha = color.alpha();
  if (shape.alpha == 0 || shape.outer.empty() || shape.outer == shape.hole) return;
  if (shape.hole.empty()) shape.hole = {shape.outer.x, shape.outer.y, 0, 0};
  auto& [known, samples] = recent_colors_[shape.kind == Shape::Kind::text ? 1 : 0];
  if (std::exchange(known, color) != color) samples = draw::opaque_samples(color, layout_);
  shape.samples = samples;
  drawing_.shapes.push_back(shape);
}

void DrawingBuilder::add_rectangle(const Rect& outer, const Rect& hole, Argb color) {
  add({.outer = outer, .hole = hole}, color);
}

void DrawingBuilder::add_box(const Box& box, const Typeface& typeface) {
  if (box.rect.empty() || box.thickness < kSolid) return;
  add_rectangle(box.rect, {}, box.thickness == kSolid ? box.color : box.fill);
  const Rect outer = grown(box.rect, std::max(box.thickness - 1, 0) / 2);
  if (box.thickness > 0) add_rectangle(outer, grown(outer, -box.thickness), box.color);
  if (intersect(box.rect, layout_.bounds()).empty()) return;
  add_caption(box.caption, outer.x, outer.y, true, box.color, typeface);
}

void DrawingBuilder::add_stroke(const Stroke& stroke) {
  const std::optional<Capsule> capsule =
      Capsule::of(stroke.from, stroke.to, stroke.width, stroke.color.alpha(), layout_.size());
  if (!capsule) return;
  const auto index = static_cast<int>(drawing_.capsules.size());
  drawing_.capsules.push_back(*capsule);
  add({.outer = capsule->bounds(), .kind = Shape::Kind::capsule, .index = index}, stroke.color);
}

void DrawingBuilder::add_tint(const Tint& tint) {
  const Rect area = draw::MaskSet::area_of(tint.mask, layout_.size());
  if (area.empty() || tint.color.alpha() == 0) return;
  const std::optional<int> index = drawing_.masks.add(tint.mask, layout_.size());
  lacks_tints_ = lacks_tints_ || !index;
  if (index) add({.outer = area, .kind = Shape::Kind::mask, .index = *index}, tint.color);
}

void DrawingBuilder::add_caption(std::span<const std::string> caption, int x, int y, bool stands, Argb color,
                                 const Typeface& typeface) {
  if (!typeface.render || color.alpha() == 0) return;
  std::array<Stencil, std::tuple_size_v<decltype(Box::caption)>> words{};
  Size size;
  for (std::size_t i = 0; i < caption.size(); ++i) {
    if (caption[i].empty()) continue;
    const Stencil* word = lettering_.stencil_of(caption[i], typeface);
    lacks_captions_ = lacks_captions_ || word == nullptr;
    if (word == nullptr) return;
    words[i] = *word;
    size = {size.width + word->size.width, std::max(size.height, word->size.height)};
  }
  const auto place = [](int wanted, int length, int room, int grain) {
    return std::max(std::min(wanted, room - length), 0) / grain * grain;
  };
  const Size grain = lettering_.grain();
  int left = place(x, size.width, layout_.width, grain.width);
  const int top = place(stands ? y - size.height : y, size.height, layout_.height, grain.height);
  const int gap = stands ? clamped(y - top - size.height, 0, grain.height - 1) : 0;  // Left by the alignment
  add_rectangle({left, top, size.width, size.height + gap}, {}, color);
  for (const Stencil& word : words) {
    const int drop = (size.height - word.size.height) / 2 / grain.height * grain.height;
    add({.outer = {left, top + drop, word.size.width, word.size.height},
         .stencil = word,
         .kind = Shape::Kind::text},
        legible_on(color));
    left += word.size.width;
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
