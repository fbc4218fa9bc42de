// How an operator moves pixels, and so where boxes and pointers go. (0, 0) is a frame's top-left corner.
#pragma once

#include <memory>
#include <optional>

#include "common/geometry/geometry.hpp"

namespace hipcv {

/// A move that no matrix describes.
class PixelMap {
 public:
  virtual ~PixelMap() = default;

  /// The smallest box that holds every output pixel that shows some of `box`, which may have no area.
  /// It is empty if there is none.
  virtual Rect image_of(const Rect& box) const = 0;

  /// Nothing where the output shows no part of any source.
  virtual std::optional<Point> source_of(Point point) const = 0;
};

/// A move of pixels from one frame to another.
struct PointMap {
  Matrix3 forward;  ///< Unless there is a `map`
  Size from;
  Size to;
  std::shared_ptr<const PixelMap> map{};

  /// The smallest whole-pixel box that holds the pixels of `box` that arrive, and nothing if none does.
  /// A box with no area is kept while it touches both frames.
  std::optional<Rect> follow(const Rect& box) const;

  /// Where a point of the output came from, which may be outside the input. Nothing if it is from nowhere.
  std::optional<Point> source_of(Point point) const;
};

}  // namespace hipcv
