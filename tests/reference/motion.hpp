// Motion detection on frames that are already small and grey.
#pragma once

#include <array>

#include "tests/reference/picture.hpp"

namespace reference {

class Background {
 public:
  Background(double threshold, int history) : threshold_(threshold), history_(history) {}

  /// Learns from the next frame, and returns 1 where it moves and 0 elsewhere.
  Channel moving_in(const Channel& frame);

 private:
  double threshold_;
  int history_;
  int frames_ = 0;
  Channel last_;
  Channel mean_;
  Channel deviation_;
  Channel age_;
};

/// Returns each connected area's left, top, right and bottom edges, and then its count of moving samples.
std::vector<std::array<int, 5>> moving_areas(const Channel& moving);

}  // namespace reference
