// Draws boxes in place, in list order, touching only the pixels that they cover.
//
// A box is its fill, then an outline `thickness` wide, of which (thickness - 1) / 2 pixels lie outside it.
// Each is blended with straight alpha and rounded. A chroma sample is blended by the share of its pixels
// that are covered. A caption is a rectangle of the outline's colour, with black or white text. It sits above
// the box's top left corner, and is moved as far as needed to stay inside the frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/exec/kernel.hpp"
#include "common/image/color.hpp"
#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::boxes {

inline constexpr FormatList kFormats = kPlanewiseFormats;

/// The thickness that fills the box with the outline's colour.
inline constexpr int kSolid = -1;

struct Box {
  Rect rect;  ///< Anywhere, within the range of bounded_box()
  Argb color;
  Argb fill;
  int thickness = 2;  ///< kSolid to kMaxFrameSide. 0 is no outline.
  /// The caption's words. Each is rendered separately, so a change to one leaves the others in the cache.
  std::array<std::string, 3> caption{};
};

/// Turns each frame's boxes into a drawing, and caches the rendered text for later frames.
class DrawingBuilder {
 public:
  explicit DrawingBuilder(const Layout& layout) : layout_(layout), lettering_(layout) {}

  /// Returns a drawing that is valid until the next call. It has no shapes if nothing would be visible.
  const Drawing& build(std::span<const Box> boxes, const Typeface& typeface = {});

  /// Returns whether the last boxes had too much text, so that some captions were left out.
  bool lacks_captions() const { return lacks_captions_; }

 private:
  void add(const Rect& outer, const Rect& hole, Argb color, const Stencil& stencil = {});
  void add_caption(const Box& box, const Rect& outline, const Typeface& typeface);

  Layout layout_;
  Drawing drawing_;
  Lettering lettering_;
  /// Caches the sample values of the last shape's colour and of the last text's colour.
  std::array<std::pair<Argb, draw::PlaneSamples>, 2> recent_colors_{};
  bool lacks_captions_ = false;
};

/// The kernel draws on `out`, which it first makes a copy of `in` unless they are the same frame.
PlannedWith<const Drawing&> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::boxes
