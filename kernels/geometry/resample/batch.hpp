// Fills the slots of a batched tensor, each from a window of one of several frames.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {

struct Cutout {
  int input = 0;  ///< Which of the frames
  Layout in;
  Params params;
};

/// Slots with no cutout are zero. Cutouts can change for each run, and those that come back are not
/// replanned.
class Batch : public JointKernel {
 public:
  /// No more than the batch has slots.
  Status assign(std::span<const Cutout> cutouts);

  Status run_all(std::span<const Frame> in, const Frame& out) final;

 protected:
  /// What a back end keeps for a cutout.
  struct Prepared {
    virtual ~Prepared() = default;

    std::unique_ptr<Kernel> kernel;  ///< Null if it shares a launch with others
  };

  struct Slot {
    Cutout cutout;
    std::unique_ptr<Prepared> prepared;
  };

  Batch(const Layout& out, const Executor& executor) : out_(out), executor_(executor) {}

  const std::vector<Slot>& slots() const { return slots_; }
  const Executor& executor() const { return executor_; }

  /// Where a slot lies in the batch that starts with `first`.
  Frame frame_of(std::size_t slot, const Frame& first) const;

 private:
  virtual Result<std::unique_ptr<Prepared>> prepare(const Recipe& recipe) = 0;

  /// `changed` says whether slots() is other than at the last run.
  virtual Status fill_slots(std::span<const Frame> in, const Frame& out, bool changed) = 0;

  Layout one_slot() const;

  Layout out_;
  Executor executor_;
  std::vector<Slot> slots_;
  std::vector<Slot> spares_;  ///< Lately in use, the latest last
  bool changed_ = true;
};

/// `out` is a tensor's layout.
std::unique_ptr<Batch> plan_batch(const Layout& out, const Executor& executor);

HIPCV_DEVICE_FACTORY std::unique_ptr<Batch> device_batch(const Layout& out, const Executor& executor);

}  // namespace hipcv::resample
