// A device step is what a host stage becomes on a GPU. Both back ends follow one recipe, so a fused chain is
// worked out once, on the host's stages, and each stage that is left then gives its kernel for the GPU.
#pragma once

#include <functional>

#include "common/exec/kernel.hpp"
#include "common/image/sample_map.hpp"

namespace hipcv {

/// Look-up tables for 8-bit samples. A plane has 256 entries for each channel, or none if it does not change.
using ByteTables = std::array<std::vector<std::uint8_t>, kMaxPlanes>;

/// The same tables in device memory. A plane that does not change has a null pointer.
using DeviceTables = std::array<const std::uint8_t*, kMaxPlanes>;

struct DeviceStep {
  /// Plans the kernel, which looks its results up in `tables` as it stores them. The stage must still exist.
  std::function<Planned(gpu::Stream& stream, const DeviceTables& tables)> plan;
  bool takes_tables = false;              ///< If this is false, `plan` is never given any.
  std::optional<ByteTables> as_tables{};  ///< This is set if the step does nothing but look samples up.
  std::optional<SampleMap> as_map{};      ///< This is set if the step does nothing but gather samples.
  /// If this is set, it plans a kernel that reads its input through a map, and so does a gather's work too.
  std::function<Planned(const SampleMap& map, gpu::Stream& stream, const DeviceTables& tables)>
      plan_gathering{};
  /// The kernel only copies these planes, and skips one whose input and output are the same memory.
  std::array<bool, kMaxPlanes> keeps_plane{};
};

/// A function that plans a kernel on a GPU stream.
using DevicePlanner = std::function<Planned(gpu::Stream& stream)>;

/// Returns a step that takes no tables.
DeviceStep plain_step(DevicePlanner planner);

/// Returns a stage that works as `stage` does on the host, and as `planner`'s kernel does on a GPU.
std::unique_ptr<const Stage> with_device_step(SharedStage stage, DevicePlanner planner);

}  // namespace hipcv
