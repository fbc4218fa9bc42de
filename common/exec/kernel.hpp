// What an operator's plan() returns, and where it will run.
#pragma once

#include <memory>
#include <span>

#include "common/image/frame.hpp"
#include "common/result.hpp"
#include "common/simd/target.hpp"

/// Marks the function in a device.hip that makes an operator's device kernel. A build with no GPU support
/// leaves it undefined, and never calls it, since no stream can exist there. That keeps all other code the
/// same in every build.
#define HIPCV_DEVICE_FACTORY [[gnu::weak]]

namespace hipcv {

namespace gpu {
class Stream;
}

struct Executor {
  gpu::Stream* stream = nullptr;  ///< Null for the host. It must outlive the kernel.
  simd::Target target = simd::best_target();
  int threads = 0;  ///< 0: as many as the frame is worth
};

/// An operator planned for fixed settings and layouts. One thread at a time may use it.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// Writes `out` from `in`. Both have the planned layouts, and lie in the executor's memory.
  /// They are one frame for an operator that works in place, and otherwise do not overlap.
  /// A device kernel only queues its work.
  virtual Status run(const Frame& in, const Frame& out) = 0;
};

/// A kernel with several inputs.
class JointKernel : public Kernel {
 public:
  /// As run(). Only the first input may be `out`. One that is absent has no data.
  virtual Status run_all(std::span<const Frame> in, const Frame& out) = 0;

  Status run(const Frame& in, const Frame& out) final { return run_all({&in, 1}, out); }
};

using Planned = Result<std::unique_ptr<Kernel>>;

}  // namespace hipcv
