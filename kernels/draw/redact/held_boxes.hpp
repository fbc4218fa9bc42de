// Keeps boxes for some frames after the detector has lost them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/detections/details.hpp"

namespace hipcv::redact {

/// A box is held for `hold` frames after the frame that it was found in, whatever other boxes there are,
/// unless a new box replaces it. That happens when each of the two lies within the other's margin.
class HeldBoxes {
 public:
  /// With more boxes than this, found and held together, the whole frame is hidden. So it is if their
  /// masks are too large for a MaskSet.
  static constexpr std::size_t kMost = 100000;

  /// Advances by one frame, in which `found` were detected. If the size has changed, held boxes are scaled
  /// and lose their masks. `masks` has a mask or null for each of the first boxes.
  void advance(std::span<const Rect> found, Size frame, int hold, double margin,
               std::span<const std::shared_ptr<const Mask>> masks = {});

  /// Advances by a frame with too many boxes to list. That frame and the next `hold` are wholly hidden.
  void advance_past_limit(int hold);

  void forget();

  /// Returns whether holding has ever covered a gap: frames with no boxes between two frames that had some.
  bool has_bridged_a_gap() const { return has_bridged_a_gap_; }

  bool hides_everything() const { return frames_of_everything_ > 0; }
  const std::vector<Rect>& boxes() const { return boxes_; }
  const std::vector<std::shared_ptr<const Mask>>& masks() const { return masks_; }

 private:
  Size frame_;
  std::vector<Rect> boxes_;
  std::vector<std::shared_ptr<const Mask>> masks_;  ///< For each box
  std::vector<int> ages_;                           ///< In frames, for each box
  int frames_of_everything_ = 0;
  bool has_bridged_a_gap_ = false;
};

}  // namespace hipcv::redact
