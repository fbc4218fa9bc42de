// Runs a job whose input or output has a format that only GStreamer's row functions know. Such frames are
// unpacked and packed on the host, and the kernel works on planar copies, wherever it runs.
#pragma once

#include <map>

#include "common/exec/driver.hpp"
#include "gst/base/exec/runner.hpp"

namespace hipcv::gst {

class RowBridge {
 public:
  static bool is_needed(const KernelJob& job);

  /// `runner` is null for the host.
  Status run(const KernelJob& job, GstElement* owner, DeviceRunner* runner, int threads);

  void reset() { copies_.clear(); }

 private:
  struct PlanarCopy {
    Owned<GstBuffer> buffer;
    CapsInfo info;
    gpu::Device* device = nullptr;
    std::uint64_t serial = 0;
  };

  PlanarCopy& copy_for(int key, const Layout& layout, DeviceRunner* runner);
  Result<PadBuffer> unpack(const PadBuffer& input, DeviceRunner* runner, const Driver& driver);

  GstElement* owner_ = nullptr;
  std::optional<Driver> driver_;
  std::map<int, PlanarCopy> copies_;  ///< The key is PadBuffer::pad_index, or -1 for the output.
};

}  // namespace hipcv::gst
