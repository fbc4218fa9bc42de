// A chain is a kernel made of stages. It takes each band through all of them a strip of rows at a time, so
// what passes between them stays in cache. Any other kernel, such as one for a GPU,
// can be a link too, and is then run on whole frames. A chain of several links cannot work in place.
#pragma once

#include "common/exec/kernel.hpp"
#include "common/exec/stage.hpp"

namespace hipcv {

/// Returns the chain of one stage.
SharedKernel chain_of(OwnedStage stage, const Executor& executor);

/// Returns the chain of a list of stages.
SharedKernel chain_of(const StageList& stages, const Executor& executor);

/// Returns one stage that does a chain's work on a frame of this shape, which it keeps. Returns null if the
/// kernel is not a chain of stages, or needs a whole frame between two of them.
SharedStage as_one_stage(const Kernel& kernel, const Frame& shape);

/// Returns `device_kernel(arguments..., stream)` on a GPU, or else the chain of `host_stage(arguments...)`.
/// That stage may go to a GPU in a fused chain, so the arguments must not point to the executor's memory.
template <class HostStage, class DeviceKernel, class... Arguments>
Planned plan_backend(const Executor& executor, const simd::Dispatch<HostStage>& host_stage,
                     DeviceKernel* device_kernel, const Arguments&... arguments) {
  const auto on_device = [=](gpu::Stream& stream) { return device_kernel(arguments..., stream); };
  if (executor.stream != nullptr) return on_device(*executor.stream);
  return chain_of(with_device_step(host_stage[executor.target](arguments...), on_device), executor);
}

/// Allocates the frames that a chain keeps between its links, for an input and output of these shapes. A plan
/// calls it so that a lack of memory refuses the settings, rather than failing a frame.
Status allocate_buffers(const Kernel& kernel, const Frame& in, const Frame& out);

// In the two functions below, a null kernel stands for one that changes nothing. Errors are passed on.

/// Returns the chain that runs `second` on the output of `first`. That output has the layout `between`, which
/// is needed only if it differs in shape from the input.
Planned then(const Planned& first, const Planned& second, const Executor& executor,
             const std::optional<Layout>& between = std::nullopt);

/// Returns the chain that runs both `a` and `b` on one plane, and gives the two results to `last` as planes 0
/// and 1 of its input. `last` must be able to write over either of them.
Planned join(const Planned& a, const Planned& b, const Planned& last, const Executor& executor);

}  // namespace hipcv
