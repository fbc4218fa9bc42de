// Tone curves: each sample is looked up in its channel's table. They can work in place.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::curves {

/// The new value for a component's value. It is rounded, and held to what a sample can be.
using Curve = std::function<double(const areas::PlaneSpec& plane, int component, int value)>;

/// Null if the plane would not change.
areas::PlannedPlane plan_plane(const Curve& curve, const areas::PlaneSpec& plane, const Executor& executor);

/// For the colours, or for luma alone. Alpha is kept, and a plane that would not change is not touched.
areas::PlannedFilter plan(const Curve& curve, bool with_chroma, const Layout& layout,
                          const Executor& executor);

/// v^(1 / gamma), where v runs from 0 at black to 1 at white. Above 1 brightens.
struct Gamma {
  double gamma = 1;
};

inline Status check(const Gamma& /*params*/) { return {}; }
inline bool is_idle(const Gamma& params) { return params.gamma == 1; }
areas::PlannedFilter plan(const Gamma& params, const Layout& layout, const Executor& executor);

/// A plane's tables lie one after another, a channel at a time. Each has a sample, as it is stored, for every
/// value. Four bytes may be read after the last.
struct Shape {
  int entries = 0;
  int low_padding = 0;
  bool is_shared = false;  ///< The first table serves every channel but the kept one

  static constexpr int kSlack = 4;

  static Shape of(const areas::PlaneSpec& plane) {
    return {plane.max_value + 1, plane.low_padding, plane.shape.channels == 1};
  }
};

/// The tables lie where the executor works, and must outlive the filter. They may change between runs.
areas::PlannedPlane plan_lookup(const std::uint8_t* tables, const Shape& shape, const areas::PlaneSpec& plane,
                                const Executor& executor);

inline simd::Dispatch<areas::PlannedPlane(const std::uint8_t* tables, const Shape& shape,
                                          const areas::PlaneSpec& plane, const Executor& executor)>
    host_lookup;
HIPCV_DEVICE_FACTORY areas::PlannedPlane device_lookup(const std::uint8_t* tables, const Shape& shape,
                                                       const areas::PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::curves
