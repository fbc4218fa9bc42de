// Draws boxes, strokes, text and masks in place, touching only the pixels that are near them.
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
  std::array<std::string, 4> caption{};
};

/// A line with round ends and smooth edges, which is a dot if it has no length. (0, 0) is the frame's corner,
/// so a pixel's centre is at a half. One with a coordinate that is not finite is not drawn.
struct Stroke {
  Point from;
  Point to;
  double width = 2;  ///< Up to kMaxFrameSide. A stroke under 1 wide is drawn 1 wide, and fainter.
  Argb color;
};

/// A line of black or white text on a plate. It is moved as far as needed to stay inside the frame.
struct Note {
  Point corner;  ///< The plate's top left corner
  std::string text;
  Argb color;  ///< The plate's colour
};

/// A colour that is blended through a mask.
struct Tint {
  Mask mask;
  Argb color;
};

/// Tints are drawn first, then boxes, strokes and notes. Each list is drawn in order.
struct Scene {
  std::vector<Box> boxes{};
  std::vector<Stroke> strokes{};
  std::vector<Note> notes{};
  std::vector<Tint> tints{};
};

/// Turns each frame's scene into a drawing, and caches the rendered text for later frames.
class DrawingBuilder {
 public:
  explicit DrawingBuilder(const Layout& layout) : layout_(layout), lettering_(layout) {}

  /// Returns a drawing that is valid until the next call. It has no shapes if nothing would be visible.
  const Drawing& build(const Scene& scene, const Typeface& typeface = {});
  const Drawing& build(std::span<const Box> boxes, const Typeface& typeface = {});

  /// Returns whether the last scene had too much text, so that some captions were left out.
  bool lacks_captions() const { return lacks_captions_; }

  /// Returns whether the last scene's masks overflowed the MaskSet, so that some were left out.
  bool lacks_tints() const { return lacks_tints_; }

 private:
  const Drawing& build(std::span<const Box> boxes, const Scene& others, const Typeface& typeface);
  void add(Shape shape, Argb color);
  void add_rectangle(const Rect& outer, const Rect& hole, Argb color);
  void add_box(const Box& box, const Typeface& typeface);
  void add_stroke(const Stroke& stroke);
  void add_tint(const Tint& tint);

  /// Adds up to four words on a plate, whose left corner is (x, y): the lower one if it `stands` there.
  void add_caption(std::span<const std::string> caption, int x, int y, bool stands, Argb color,
                   const Typeface& typeface);

  Layout layout_;
  Drawing drawing_;
  Lettering lettering_;
  /// Caches the sample values of the last shape's colour and of the last text's colour.
  std::array<std::pair<Argb, draw::PlaneSamples>, 2> recent_colors_{};
  bool lacks_captions_ = false;
  bool lacks_tints_ = false;
};

/// The kernel draws on `out`, which it first makes a copy of `in` unless they are the same frame.
PlannedWith<const Drawing&> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::boxes
