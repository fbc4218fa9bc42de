// Hides boxes, or all but them, in place.
//
// Each box has a grid of square cells, which starts at its corner and goes on through its margin. Only the
// cells' means survive: `pixelate` paints them, and `blur` a quadratic B-spline through them. So the cost is
// the same at any strength, and nothing finer can be recovered. All means come from the input, and where
// boxes overlap the coarsest grid stands. A chroma sample is hidden if any of its pixels is. Fields are not
// kept apart.
#pragma once

#include <memory>
#include <span>

#include "common/image/color.hpp"
#include "kernels/draw/redact/patch.hpp"

namespace hipcv::redact {

inline constexpr FormatList kFormats = kPlanewiseFormats;

enum class Shape : std::uint8_t { rect, ellipse };

struct Params {
  Method method = Method::pixelate;
  Shape shape = Shape::rect;  ///< An ellipse fits inside the box and its margin
  /// At 1 a box's longer side has 4 cells; with `invert`, the frame's has 16. At 2 they have half as many.
  double strength = 1;
  double margin = 0.1;        ///< Of the box, on each side
  Argb color = kOpaqueBlack;  ///< Its alpha is ignored
  bool invert = false;
};

class Redactor final : public Kernel {
 public:
  Redactor(const Layout& layout, const Executor& executor);

  /// Sets what run() hides from now on. The boxes may lie anywhere within the range of bounded_box().
  /// If they have more cells than can be held, it hides everything, and is false.
  bool hide(const Params& params, std::span<const Rect> boxes);

  /// With the cells of a box as large as the frame.
  void hide_everything(const Params& params);

  bool is_idle() const { return work_.patches[0].empty(); }

  /// Works on `out`, which is first made a copy of `in` unless it is `in`.
  Status run(const Frame& in, const Frame& out) override;

 private:
  void start(const Params& params);
  void add(const Rect& box, const Outline& outline, int cell);

  Layout layout_;
  Work work_;
  std::unique_ptr<Kernel> copier_;
  std::unique_ptr<Kernel> kernel_;
};

Result<std::unique_ptr<Redactor>> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::redact
