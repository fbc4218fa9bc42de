// Colour controls that reduce to a colour matrix. Offsets are in 8-bit levels of RGB.
#pragma once

#include <vector>

#include "common/exec/roi.hpp"

namespace hipcv::grade {

inline constexpr double kMaxFactor = 65536;

/// gain * channel_gain * value + offset + channel_offset
struct Linear {
  double gain = 1;
  double offset = 0;
  std::vector<double> channel_gain;  ///< Empty, or R, G and B
  std::vector<double> channel_offset;
};

Status check(const Linear& params);
bool is_idle(const Linear& params);
PlannedRoi plan(const Linear& params, const Layout& layout, const Executor& executor);

/// The first four controls act as videobalance's do, on limited-range YCbCr. The last two then act on RGB.
struct Balance {
  double brightness = 0;
  double contrast = 1;
  double saturation = 1;
  double hue = 0;              ///< In units of 180 degrees
  double temperature = 0;      ///< Added to red, and taken from blue
  std::vector<double> matrix;  ///< Empty, or three rows of three factors and an offset
};

Status check(const Balance& params);
bool is_idle(const Balance& params);
PlannedRoi plan(const Balance& params, const Layout& layout, const Executor& executor);

}  // namespace hipcv::grade
