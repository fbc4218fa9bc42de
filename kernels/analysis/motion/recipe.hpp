// The background model that both back ends follow.
//
// Each sample has a mean, a mean deviation and an age. The frame's lighting (lighting.hpp) turns the mean
// into a prediction. A sample that is far from that moves, and teaches the mean nothing, so passing objects
// leave no trail. Its age counts the frames for which it has stayed far and steady, and in time it joins the
// background.
//
// The whole background also drifts towards the frame's lighting, without being clipped as the frame is. So
// the two always differ by no more than a gain and an offset.
#pragma once

#include "kernels/analysis/motion/lighting.hpp"
#include "kernels/analysis/motion/motion.hpp"

namespace hipcv::motion {

/// A sample moves only if it is further from its prediction than this many mean deviations.
inline constexpr float kDeviations = 4;

/// A sample that moves and is not steady counts as this share of the limit away. The limit then rises only
/// where samples do that for over half the time, as leaves and water do and traffic does not.
inline constexpr float kRestlessShare = 0.5F;

/// A mean beyond these may have been clipped, so its prediction is only a bound.
inline constexpr float kNearBlack = 5;
inline constexpr float kNearWhite = 250;

// These two keep the floats from decaying into subnormal numbers, which are slow.
inline constexpr float kLeastDeviation = 0x1p-6F;
inline constexpr float kMeanGrid = 512;  ///< Adding and subtracting this rounds a mean

/// One frame's work. Every array is in the executor's memory, and has `stride` items for each row.
struct Step {
  Size size;
  int stride;  ///< The width, rounded up to whole words of `moving`. The samples past the width are 0.
  const std::uint8_t* frame;
  const std::uint8_t* last_frame;
  float* mean;
  float* deviation;
  float* age;
  std::uint16_t* moving;  ///< The words of MovingSamples
  Lighting* lighting;     ///< Room for one, through which a GPU's two launches communicate

  bool is_first;  ///< The frame becomes the background
  float threshold;
  float rate;      ///< The frame's share in the new mean and deviation
  float patience;  ///< The age at which a sample joins the background

  /// Returns the pair of levels at one of the places where the lighting is measured.
  constexpr Probe probe(int index) const {
    const int at = probe_offset(index, size, stride);
    return {static_cast<int>(mean[at] + (0.5F - kLowestMean)) + kLowestMean, frame[at]};
  }
};

using HostStep = void(const Step& step);
inline simd::Dispatch<HostStep> host_step;

/// Queues the step.
HIPCV_DEVICE_FACTORY Status device_step(const Step& step, gpu::Stream& stream);

}  // namespace hipcv::motion
