// One erosion or dilation. An output row starts as the vertical min or max over the shape's widest rows. Each
// step then widens the window horizontally, up to five times, and may add narrower rows of the shape.
#pragma once

#include <array>

#include "kernels/filter/morphology/morphology.hpp"

namespace hipcv::morphology {

struct Step {
  int spacing = 0;  ///< Each sample is compared with those this many pixels to its left and right.
  int pairs = 1;    ///< If 2, it is also compared with those twice as far away.
  int reach = 0;    ///< After the step, the rows up to this far above and below are included.
};

struct Recipe {
  bool dilates = false;
  int reach = 0;        ///< The radius of the whole shape
  int first_reach = 0;  ///< The rows up to this far from the centre have the shape's full width.
  int step_count = 0;   ///< At least 1
  std::array<Step, kMaxSize / 2 + 1> steps{};
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::morphology
