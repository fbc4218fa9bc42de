// Tone curves: each sample is looked up in its channel's table. They can work in place.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::curves {

/// The new value for a component's value. It is rounded, and held to what a sample can be.
using Curve = std::function<double(const PlaneSpec& plane, int component, int value)>;

/// Null if the plane would not change.
Planned plan_plane(const Curve& curve, const PlaneSpec& plane, const Executor& executor);

/// For the colours, or for luma alone. Alpha is kept, and a plane that would not change is not touched.
PlannedRoi plan(const Curve& curve, bool with_chroma, const Layout& layout, const Executor& executor);

/// v^(1 / gamma), where v runs from 0 at black to 1 at white. Above 1 brightens.
struct Gamma {
  double gamma = 1;
};

inline Status check(const Gamma& /*params*/) { return {}; }
inline bool is_idle(const Gamma& params) { return params.gamma == 1; }
PlannedRoi plan(const Gamma& params, const Layout& layout, const Executor& executor);

/// A plane's tables lie one after another, a channel at a time. Each has a sample, as it is stored, for every
/// value. Four bytes may be read after the last.
struct Shape {
  int entries = 0;
  int low_padding = 0;
  bool is_shared = false;  ///< The first table serves every channel but the kept one

  static constexpr int kSlack = 4;

  static Shape of(const PlaneSpec& plane) {
    return {plane.max_value + 1, plane.low_padding, plane.shape.channels == 1};
  }
};

/// The tables lie where the executor works. Their contents may change between runs.
using Tables = std::shared_ptr<const std::uint8_t>;

inline simd::Dispatch<OwnedStage(const Tables& tables, const Shape& shape, const PlaneSpec& plane)>
    host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Tables& tables, const Shape& shape, const PlaneSpec& plane,
                                           gpu::Stream& stream);

inline Planned plan_lookup(const Tables& tables, const Shape& shape, const PlaneSpec& plane,
                           const Executor& executor) {
  return plan_backend(executor, host_stage, device_kernel, tables, shape, plane);
}

}  // namespace hipcv::curves
