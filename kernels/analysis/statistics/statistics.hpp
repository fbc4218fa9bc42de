// The histogram and moments of each channel, over the frame or over some rectangles of it.
//
// Samples count as stored, whatever the colour range. A sample in several rectangles counts once.
#pragma once

#include <span>
#include <vector>

#include "kernels/draw/boxes/boxes.hpp"

namespace hipcv::statistics {

inline constexpr FormatList kFormats = kPlanewiseFormats;
inline constexpr int kMaxBins = 65536;

struct Params {
  int bins = 256;  ///< The bins divide the format's whole range of values evenly
  bool draw = false;
};

/// The statistics of one channel. With no samples, every number is zero.
struct Channel {
  char name = 0;  ///< Y, U, V, R, G, B or A. Grey is Y.
  std::vector<std::uint32_t> counts;
  std::uint32_t samples = 0;
  int min = 0;
  int max = 0;
  double mean = 0;
  double deviation = 0;  ///< The population standard deviation
};

/// The kernel counts the given rectangles, which may lie anywhere within the range of bounded_box(), and puts
/// its results in the vector. It copies `in` to `out` unless they are the same frame, and draws the chart if
/// `params.draw` is set. Unlike other kernels it waits for the device, since the host needs its results.
PlannedWith<std::span<const Rect>, std::vector<Channel>&> plan(const Params& params, const Layout& layout,
                                                               const Executor& executor);

/// Returns the boxes of a bar chart for each channel, stacked in the frame's bottom left corner. A bar's
/// height is proportional to the square root of its count, so that one spike does not flatten the rest.
std::vector<boxes::Box> chart_of(std::span<const Channel> channels, Size frame);

}  // namespace hipcv::statistics
