// Draws boxes in place, in list order, touching only the pixels that they cover.
//
// A box is its fill, then an outline `thickness` wide, of which (thickness - 1) / 2 pixels lie outside it.
// Each is blended with straight alpha and rounded. A chroma sample is blended by the share of its pixels
// that are covered.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/color.hpp"
#include "common/kernel.hpp"
#include "kernels/boxes/shape.hpp"

namespace hipcv::boxes {

inline constexpr FormatList kFormats = kPlanewiseFormats;

/// The thickness that fills the box with the outline's colour.
inline constexpr int kSolid = -1;

struct Box {
  Rect rect;  ///< Anywhere, within the range of bounded_box()
  Argb color;
  Argb fill;
  int thickness = 2;  ///< kSolid to kMaxFrameSide. 0 is no outline.
};

class Painter final : public Kernel {
 public:
  Painter(const Layout& layout, const Executor& executor);

  /// Sets what run() draws from now on. False if none of it would show.
  bool set_boxes(std::span<const Box> boxes);

  /// Draws on `out`, which is first made a copy of `in` unless it is `in`.
  Status run(const Frame& in, const Frame& out) override;

 private:
  void add(const Rect& outer, const Rect& hole, Argb color);

  Layout layout_;
  std::vector<Shape> shapes_;
  std::unique_ptr<Kernel> copier_;
  std::unique_ptr<Kernel> kernel_;
};

Result<std::unique_ptr<Painter>> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::boxes
