// Draws boxes in place, in list order, touching only the pixels that they cover.
//
// A box is its fill, then an outline `thickness` wide, of which (thickness - 1) / 2 pixels lie outside it.
// Each is blended with straight alpha and rounded. A chroma sample is blended by the share of its pixels
// that are covered. A caption is a plate of the outline's colour, with text in black or white. It stands on
// the box's top left corner, and moves as far as it must to be inside the frame.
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
  /// Words, side by side. Each is shaped by itself, so one that changes leaves the others in the cache.
  std::array<std::string, 3> caption{};
};

class Painter final : public Kernel {
 public:
  Painter(const Layout& layout, const Executor& executor);

  /// Sets what run() draws from now on. False if none of it would show.
  bool set_boxes(std::span<const Box> boxes, const Typeface& typeface = {});

  /// Whether those had too much text, so that some captions are left out.
  bool lacks_captions() const { return lacks_captions_; }

  /// Draws on `out`, which is first made a copy of `in` unless it is `in`.
  Status run(const Frame& in, const Frame& out) override;

 private:
  void add(const Rect& outer, const Rect& hole, Argb color, const Stencil& stencil = {});
  void add_caption(const Box& box, const Rect& outline, const Typeface& typeface);

  Layout layout_;
  Drawing drawing_;
  Lettering lettering_;
  std::array<std::pair<Argb, areas::PlaneSamples>, 2> recent_colors_{};  ///< Of a shape, and of text
  bool lacks_captions_ = false;
  std::unique_ptr<Kernel> copier_;
  std::unique_ptr<Kernel> kernel_;
};

Result<std::unique_ptr<Painter>> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::boxes
