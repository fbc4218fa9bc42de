// Fills the slots of a batched tensor, each from a window of one of several frames.
#pragma once

#include <memory>
#include <span>

#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resample {

struct Cutout {
  int input = 0;  ///< This is the index of the frame.
  Layout in;
  Params params;
};

/// A kernel with any number of inputs. It keeps its plans for recent cutouts, in case they come back.
class Batch {
 public:
  virtual ~Batch() = default;

  /// Fills one slot from each cutout, and the remaining slots with zeros. `out` shows the first slot. There
  /// are no more cutouts than slots.
  virtual Status run(std::span<const Frame> in, const Frame& out, std::span<const Cutout> cutouts) const = 0;
};

/// `out` is a tensor's layout.
std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor);

HIPCV_DEVICE_FACTORY std::unique_ptr<Batch> device_batch(const Layout& out, const Executor& executor);

}  // namespace hipcv::resample
