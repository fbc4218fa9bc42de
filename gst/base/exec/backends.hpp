// Chooses whether an element's kernels run on the host or on a GPU, and reports that in `active-backend`.
#pragma once

#include <atomic>
#include <map>
#include <span>

#include "gst/base/exec/runner.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

enum class Backend : std::uint8_t { automatic, host, hip };

/// The settings of any element that touches pixels.
class KernelSettings : public Settings {
 public:
  Backend backend = Backend::automatic;
  int device_id = 0;
  int threads = 0;

  /// Returns whether the processors read all their settings with each frame, and so need no new plan.
  virtual bool reuses_kernels() const { return false; }

  bool runs_where(const KernelSettings& other) const {
    return backend == other.backend && device_id == other.device_id;
  }
  bool can_use_kernels_of(const KernelSettings& other) const {
    return reuses_kernels() && runs_where(other) && threads == other.threads;
  }
};

/// Kernels refer to this object's GPU streams, so they must be destroyed before it is reset or destroyed.
class Backends {
 public:
  static Properties properties();

  /// Installs the `active-backend` property, whose value read() gives.
  static void init_class(GObjectClass* klass);
  void read(GValue* value) const { g_value_set_enum(value, static_cast<int>(active_.load())); }

  /// Returns null for the host. `auto` follows the inputs' memory, and so never starts a GPU unasked.
  Result<DeviceRunner*> runner_for(const KernelSettings& settings, std::span<const PadBuffer> inputs = {});

  /// Returns the GPU for which upstream's buffers should be pinned, or null.
  static gpu::Device* device_for(const KernelSettings& settings);

  /// Answers a context query from an element that would otherwise make a GPU context of its own.
  /// Two contexts on one GPU take turns, and each change costs more than a kernel.
  static bool share_context(const KernelSettings& settings, GstQuery* query);

  void report(GstElement* element, const DeviceRunner* runner);

  /// Calls DeviceRunner::keep_only_pads() for every GPU.
  void keep_only_pads(std::span<const int> indices);

  void reset();

 private:
  Result<DeviceRunner*> runner_on(gpu::Device& device, const KernelSettings& settings);

  std::map<gpu::Device*, DeviceRunner> runners_;
  std::atomic<Backend> active_ = Backend::automatic;
};

}  // namespace hipcv::gst
