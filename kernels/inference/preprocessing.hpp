// How a model's family turns a picture into its input.
#pragma once

#include "common/geometry/rect_f.hpp"
#include "kernels/geometry/tensor/tensor.hpp"

namespace hipcv::inference {

/// The tensor's `width` and `height` are 0 if they follow the picture's shape.
struct Preprocessing : tensor::Params {
  /// A letterbox's sides, and a centre crop's corner, are rounded down. Otherwise they go to the nearest
  /// pixel, and ties to even.
  bool rounds_down = false;

  /// If this is not empty, a centre crop is cut from the picture stretched to this size.
  Size before_crop;

  // These choose the size for a model that takes any. The picture is scaled until one of its sides reaches
  // its limit, and is then padded to multiples of `stride`.
  int longer_side = 224;
  int shorter_side = 224;
  int stride = 0;  ///< With 0 the input is a square of `shorter_side`, whatever the picture's shape

  /// Returns a family's preprocessing for RGB with ImageNet's mean and deviation.
  static Preprocessing imagenet();

  /// Returns one for a letterbox of BGR from 0 to 255 at the top left, as models from OpenCV's world take.
  static Preprocessing top_left_bgr(Argb border);

  /// Returns the input's size for a picture. `picture` is in square pixels, and is empty for crops, which
  /// must all get one size.
  Size input_size(const RectF& picture) const;

  /// Returns the rectangle that the whole of `in` covers in the input `out`.
  Rect placement(const Layout& in, const Layout& out) const;
};

}  // namespace hipcv::inference
