// Fills the slots of a batched tensor, each from a window of one of several frames.
#pragma once

#include <memory>
#include <span>

#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::resample {

struct Cutout {
  int input = 0;  ///< The index of the input frame
  Layout in;
  Params params;
  ToneMapping tone_mapping = ToneMapping::automatic;
};

/// A kernel with any number of inputs. It caches the plans of recent cutouts.
class Batch {
 public:
  virtual ~Batch() = default;

  /// Fills one slot from each cutout. `out` is the frame of the first
  /// slot. There must be no more cutouts than slots.
  virtual Status run(std::span<const Frame> in, const Frame& out, std::span<const Cutout> cutouts) const = 0;
};

/// What becomes of the slots that have no cutout. Those that are left need not exist.
enum class UnusedSlots : std::uint8_t { zeroed, left };

/// `out` is a tensor's layout. Inputs may have any format and light.
std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor,
                                  UnusedSlots unused = UnusedSlots::zeroed);

HIPCV_DEVICE_FACTORY std::unique_ptr<Batch> device_batch(const Layout& out, const Executor& executor);

}  // namespace hipcv::resample
