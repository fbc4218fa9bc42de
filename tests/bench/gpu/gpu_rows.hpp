// What the GPU's rows share.
#pragma once

#include <string>
#include <vector>

#include "common/exec/kernel.hpp"
#include "tests/bench/gpu/device_frames.hpp"

namespace bench {

using Planner = std::function<hipcv::Planned(const hipcv::Layout& in, const hipcv::Layout& out,
                                             const hipcv::Executor& executor)>;
using Peer =
    std::function<DeviceWork(const hipcv::Layout& in, const hipcv::Layout& out, hipcv::gpu::Stream& stream)>;

/// A weak function that calls NPP, with its first arguments. In a build with no NPP there is no peer.
template <class Function, class... Arguments>
Peer npp(Function* function, const Arguments&... arguments) {
  return function != nullptr ? Peer(std::bind_front(function, arguments...)) : nullptr;
}

struct Work {
  Planner plan;
  hipcv::Layout in;
  hipcv::Layout out;
  Peer peer;
  bool reads_part = false;  ///< Only as much as it writes
  Peer second_peer{};       ///< Where NPP has two ways
  int inputs = 1;           ///< Frames of that layout, for the copy
  const char* peer_name = "NPP";
};

struct GpuRow {
  std::string name;
  double target;  ///< Over the peer
  Work work;
};

inline hipcv::Layout layout_of(hipcv::Format format, int width, int height) {
  if (describe(format).family != hipcv::Family::yuv) return {format, width, height};
  return {format, width, height, hipcv::kBt709, hipcv::Range::limited};
}

inline hipcv::Layout uhd(hipcv::Format format) { return layout_of(format, 3840, 2160); }

std::vector<GpuRow> chain_gpu_rows();
std::vector<GpuRow> transcoding_gpu_rows();
std::vector<GpuRow> geometry_gpu_rows();
std::vector<GpuRow> filter_gpu_rows();
std::vector<GpuRow> analytics_gpu_rows();
std::vector<GpuRow> drawing_gpu_rows();
std::vector<GpuRow> motion_gpu_rows();

}  // namespace bench
