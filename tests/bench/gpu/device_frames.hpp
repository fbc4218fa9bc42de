// What the GPU rows run on, and NPP's part in them.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <stdexcept>

#include "common/gpu/device.hpp"
#include "common/image/frame.hpp"
#include "kernels/geometry/warp/position_map.hpp"

namespace bench {

inline void require(const hipcv::Status& status) {
  if (!status) throw std::runtime_error(status.error().message);
}

template <class T>
T require(hipcv::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

/// Queues the work from one dense frame on the device to another.
using DeviceWork = std::function<void(const hipcv::Frame& in, const hipcv::Frame& out)>;

enum class NppOperation : std::uint8_t {
  mirror,
  transpose,
  convert,
  linear,
  cubic,
  lanczos,
  area,
  letterboxed_tensor
};

/// NPP's fastest way between these layouts, which are those of some row. Null in a build with no NPP.
[[gnu::weak]] DeviceWork npp_work(NppOperation operation, const hipcv::Layout& from, const hipcv::Layout& to,
                                  hipcv::gpu::Stream& stream);

/// What NPP does for a crop, a border or a warp.
struct NppGeometry {
  enum class Kind : std::uint8_t { window, matrix, map };

  Kind kind;
  hipcv::warp::Params params;
  hipcv::Matrix3 matrix{};  ///< From output to input. For a window it is a shift.
  hipcv::warp::Mapping mapping{};
};

[[gnu::weak]] DeviceWork npp_geometry(const NppGeometry& geometry, const hipcv::Layout& from,
                                      const hipcv::Layout& to, hipcv::gpu::Stream& stream);

/// One of NPP's filters or tone operations, with a replicated border.
struct NppFilter {
  // clang-format off
  enum class Kind : std::uint8_t {
    gaussian, gaussian_5x5, box, large_box, median, unsharp, convolve, convolve_whole, sobel, erode,
    table, twist, lattice, compare, equalize,
  };
  // clang-format on

  Kind kind;
  int size = 0;
  std::vector<float> numbers{};  ///< Its kernel, mask, table or matrix
};

[[gnu::weak]] DeviceWork npp_filter(const NppFilter& filter, const hipcv::Layout& from,
                                    const hipcv::Layout& to, hipcv::gpu::Stream& stream);

}  // namespace bench
