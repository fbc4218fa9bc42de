// Hides boxes, or everything but the boxes, in place.
//
// Each box has a grid of square cells, which starts at its corner and extends through its margin. Only the
// cells' means survive: `pixelate` paints them, and `blur` paints a quadratic B-spline through them. So the
// cost is the same at any strength, and nothing finer can be recovered. All means come from the input, and
// where boxes overlap the coarsest grid wins. A chroma sample is hidden if any of its pixels is. The fields
// of an interlaced frame are not treated separately.
//
// A box with a mask is blended over what is there by the mask's weights, and rounded. With `invert`, the
// input is blended back in the same way.
#pragma once

#include <optional>
#include <span>

#include "common/image/color.hpp"
#include "kernels/draw/redact/patch.hpp"

namespace hipcv::redact {

inline constexpr FormatList kFormats = kPlanewiseFormats;

enum class Shape : std::uint8_t { rect, ellipse, mask };

struct Params {
  Method method = Method::pixelate;
  Shape shape = Shape::rect;  ///< An ellipse fits inside the box and its margin
  /// At 1, a box's longer side has 4 cells, or with `invert` the frame's has 16. At 2 there are half as many.
  double strength = 1;
  double margin = 0.1;        ///< The fraction of the box's size that is added on each side
  Argb color = kOpaqueBlack;  ///< Its alpha is ignored
  bool invert = false;
};

/// What else there is to hide, besides boxes.
struct Extras {
  /// For Shape::mask, the weights of each box's Silhouette, which already have their margin. A box with none
  /// is wholly hidden, or with `invert` reveals nothing.
  std::span<const std::shared_ptr<const Mask>> masks{};
  std::shared_ptr<const Polygon> polygon{};  ///< It is hidden even with `invert`, and has no margin
};

/// Returns the box whose ellipse holds the ellipse of an object of this size, wherever in `room` that is.
Rect ellipse_for_any_place(const Rect& room, Size object);

/// Returns the work that hides the boxes, which may lie anywhere within the range of bounded_box().
/// Returns nothing if they have more cells or mask samples than can be held.
std::optional<Work> work_for(const Params& params, std::span<const Rect> boxes, const Layout& layout,
                             const Extras& extras = {});

/// Returns the work that hides everything, with the cells of a box as large as the frame.
Work whole_frame_work(const Params& params, const Layout& layout);

/// The kernel works on `out`, which it first makes a copy of `in` unless they are the same frame.
PlannedWith<const Work&> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::redact
