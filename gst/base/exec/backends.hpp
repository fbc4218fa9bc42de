// Chooses where an element's kernels run, and says so.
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

  /// Whether its kernels are given all their settings with each frame, and so outlast a change of them.
  virtual bool sets_up_each_frame() const { return false; }

  bool runs_where(const KernelSettings& other) const {
    return backend == other.backend && device_id == other.device_id;
  }
  bool can_use_kernels_of(const KernelSettings& other) const {
    return sets_up_each_frame() && runs_where(other) && threads == other.threads;
  }
};

/// Kernels refer to its runners' streams, so they must go before it does, or before reset().
class Backends {
 public:
  static Properties properties();

  /// Installs `active-backend`, which read() gives.
  static void init_class(GObjectClass* klass);
  void read(GValue* value) const { g_value_set_enum(value, static_cast<int>(active_.load())); }

  /// Null for the host. `auto` goes where a frame is, and so never starts a GPU unasked.
  Result<DeviceRunner*> runner_for(const KernelSettings& settings, std::span<const Operand> inputs = {});

  /// The GPU that upstream's frames should be pinned for, or null.
  static gpu::Device* device_for(const KernelSettings& settings);

  /// Answers a context query from an element that would otherwise make a GPU context of its own.
  /// Two contexts on one GPU take turns, and each change costs more than a kernel.
  static bool share_context(const KernelSettings& settings, GstQuery* query);

  void report(GstElement* element, const DeviceRunner* runner);

  /// As DeviceRunner::keep_only_streams(), on every GPU.
  void keep_only_streams(std::span<const int> streams);

  void reset();

 private:
  Result<DeviceRunner*> runner_on(gpu::Device& device, const KernelSettings& settings);

  std::map<gpu::Device*, DeviceRunner> runners_;
  std::atomic<Backend> active_ = Backend::automatic;
};

}  // namespace hipcv::gst
