// The histogram and moments of each channel, over the frame or over some rectangles of it.
//
// They are of the samples as stored, whatever the range. A sample that lies in several rectangles counts
// once.
#pragma once

#include <span>
#include <vector>

#include "common/exec/planes.hpp"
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

class Survey final : public Kernel {
 public:
  static Result<std::unique_ptr<Survey>> plan(const Params& params, const Layout& layout,
                                              const Executor& executor);

  /// Sets where run() looks from now on; at first, everywhere. They may lie anywhere within the range of
  /// bounded_box().
  void select(std::span<const Rect> rectangles);

  /// `out` is made a copy of `in` unless it is `in`, and is drawn on if the parameters say so.
  /// Unlike other kernels it waits for the device, since its results are for the host.
  Status run(const Frame& in, const Frame& out) override;

  /// From the last run.
  const std::vector<Channel>& channels() const { return channels_; }

 private:
  struct Plane {
    std::unique_ptr<areas::PlaneFilter> counter;
    std::vector<Rect> pieces;
    std::size_t first_count;
  };

  Params params_;
  Layout layout_;
  Executor executor_;
  std::size_t count_bytes_ = 0;
  gpu::Memory counts_;
  gpu::Memory downloaded_;
  std::vector<Plane> planes_;
  std::vector<Channel> channels_;
  std::unique_ptr<boxes::Painter> painter_;
};

/// A chart for each channel, one above another in the frame's bottom left corner. A bar's height goes as the
/// root of its count, so that one spike does not flatten the rest.
std::vector<boxes::Box> chart_of(std::span<const Channel> channels, Size frame);

}  // namespace hipcv::statistics
