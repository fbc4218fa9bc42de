// One erosion or dilation. A row of extremes starts from the shape's widest rows, and then takes steps: each
// widens what it has so far, and may take in narrower rows. A step makes it up to five times as wide.
#pragma once

#include <array>

#include "kernels/filter/morphology/morphology.hpp"

namespace hipcv::morphology {

struct Step {
  int spacing = 0;  ///< Each sample meets those this many pixels to its left and right
  int pairs = 1;    ///< With 2, also those twice as far
  int reach = 0;    ///< Then the rows up to this far above and below have been taken in
};

struct Recipe {
  bool dilates = false;
  int reach = 0;        ///< Of the whole shape
  int first_reach = 0;  ///< Of its widest rows
  int step_count = 0;   ///< At least 1
  std::array<Step, kMaxSize / 2 + 1> steps{};
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::morphology
