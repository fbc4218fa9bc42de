// The histogram and moments of each channel, over the frame or over some rectangles of it.
//
// They are of the samples as stored, whatever the range. A sample that lies in several rectangles counts
// once.
#pragma once

#include <span>
#include <vector>

#include "kernels/draw/boxes/boxes.hpp"

namespace hipcv::statistics {

inline constexpr FormatList kFormats = kPlanewiseFormats;
inline constexpr int kMaxBins = 65536;

struct Params {
  int bins = 256;  ///< They share out every value that the format can hold
  bool draw = false;
};

/// With no samples, everything is zero.
struct Channel {
  char name = 0;  ///< Y, U, V, R, G, B or A. Grey is Y.
  std::vector<std::uint32_t> counts;
  std::uint32_t samples = 0;
  int min = 0;
  int max = 0;
  double mean = 0;
  double deviation = 0;  ///< Of the population
};

/// The kernel counts the given rectangles, which may lie anywhere within the range of bounded_box(), and puts
/// its results in the vector. It makes `out` a copy of `in` unless they are the same frame, and draws on it
/// if the parameters say so. Unlike other kernels it waits for the device, since its results are for the
/// host.
PlannedWith<std::span<const Rect>, std::vector<Channel>&> plan(const Params& params, const Layout& layout,
                                                               const Executor& executor);

/// A chart for each channel, one above another in the frame's bottom left corner. A bar's height goes as the
/// root of its count, so that one spike does not flatten the rest.
std::vector<boxes::Box> chart_of(std::span<const Channel> channels, Size frame);

}  // namespace hipcv::statistics
