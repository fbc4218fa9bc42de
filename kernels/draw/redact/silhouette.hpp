// Turns a detection's mask into the weights that redaction blends by. This work is on the small mask; the
// kernels stretch the result over the frame.
#pragma once

#include <memory>

#include "common/detections/details.hpp"

namespace hipcv::redact {

/// A sample of a detection's mask counts as the object from this value up.
inline constexpr int kFaintestObject = 64;

struct Silhouette {
  Rect box;  ///< It holds the object, and not its margin
  std::shared_ptr<const Mask> weights;
};

/// Returns weights that are 255 on all of the object and its margin, and fade to 0 outside those. `margin` is
/// a share of the object's width and height. Returns nothing if the frame shows none of the object.
std::optional<Silhouette> grown_silhouette(const Mask& mask, double margin, Size frame);

/// Returns weights with the mask's own soft edge. They are 0 wherever the mask is fainter than an object.
std::optional<Silhouette> exact_silhouette(Mask mask, Size frame);

}  // namespace hipcv::redact
