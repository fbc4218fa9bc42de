// Boxes that stay after their detector has lost them.
#pragma once

#include <span>
#include <vector>

#include "common/geometry/geometry.hpp"

namespace hipcv::redact {

/// A box is held for `hold` frames after its own, whatever other boxes there are, unless a new one takes its
/// place: that is, each of the two lies within the other's margin.
class HeldBoxes {
 public:
  /// Past this many, found and held, everything is to be hidden.
  static constexpr std::size_t kMost = 100000;

  /// Takes a frame's boxes. If the size has changed, the held ones are scaled to it.
  void advance(std::span<const Rect> found, Size frame, int hold, double margin);

  /// Takes a frame whose boxes are too many to list. Everything is then hidden, and that too is held.
  void advance_past_limit(int hold);

  void forget();

  /// Whether a frame with no boxes has ever come between two that had some, within the time of holding.
  bool has_bridged_a_gap() const { return has_bridged_a_gap_; }

  bool hides_everything() const { return frames_of_everything_ > 0; }
  const std::vector<Rect>& boxes() const { return boxes_; }

 private:
  Size frame_;
  std::vector<Rect> boxes_;
  std::vector<int> ages_;  ///< In frames, for each box
  int frames_of_everything_ = 0;
  bool has_bridged_a_gap_ = false;
};

}  // namespace hipcv::redact
