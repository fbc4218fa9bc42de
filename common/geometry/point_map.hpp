// How an operator moves pixels, and so where boxes and pointers go. (0, 0) is a frame's top-left corner.
#pragma once

#include <memory>
#include <optional>

#include "common/geometry/geometry.hpp"

namespace hipcv {

/// A mapping of pixels that no matrix describes, such as lens distortion.
class PixelMap {
 public:
  virtual ~PixelMap() = default;

  /// Returns the bounding box of the output pixels that show any of `box`, or an empty box if none does.
  /// `box` itself may have no area.
  virtual Rect image_of(const Rect& box) const = 0;

  /// Returns the input position that an output point shows, or nothing if it shows no input.
  virtual std::optional<Point> source_of(Point point) const = 0;
};

/// The mapping of positions from an input frame to an output frame.
struct PointMap {
  Matrix3 forward;  ///< Used only if `map` is null
  Size from;
  Size to;
  std::shared_ptr<const PixelMap> map{};

  /// Maps `box` to the output. Returns the whole-pixel bounding box of its visible part, or nothing if no
  /// part is visible. A box with no area is kept as long as it touches both frames.
  std::optional<Rect> follow(const Rect& box) const;

  /// Maps an output point back to the input, possibly outside the frame. Returns nothing if it has no source.
  std::optional<Point> source_of(Point point) const;
};

}  // namespace hipcv
