// A position for every sample of an output, worked out once.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "common/aligned_buffer.hpp"
#include "common/gpu/device.hpp"
#include "common/motion.hpp"
#include "kernels/warp/footprints.hpp"

namespace hipcv::warp {

/// From a position in the output to one in the source, or to one that is not finite. Whole numbers are pixel
/// centres. It is called for every sample, chroma at its own site, from several threads at once.
using Mapping = std::function<Point(Point)>;

/// Any number of streams and threads may share one. It takes 8 bytes a sample, on the host and on each GPU
/// that uses it.
class PositionMap final : public PixelMap {
 public:
  /// The input has the output's format and siting.
  PositionMap(const Mapping& mapping, const Layout& out);

  /// For one of the format's plane_groups(). With a stream, they are on its device, and ready for any stream
  /// there.
  Result<const TilePositions*> tiles(int group, gpu::Stream* stream) const;

  Rect image_of(const Rect& box) const override { return footprints_.image_of(box); }
  std::optional<Point> source_of(Point point) const override { return footprints_.source_of(point); }

 private:
  std::vector<AlignedBuffer<TilePositions>> groups_;
  Footprints footprints_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<gpu::Device*, int>, gpu::Memory> on_devices_;
};

}  // namespace hipcv::warp
