// Tone curves: each sample is looked up in its channel's table. The kernels can run in place.
#pragma once

#include "common/exec/planes.hpp"

namespace hipcv::curves {

/// Maps a component's value to its new value. The result is rounded, and clamped to the sample's range.
using Curve = std::function<double(const PlaneSpec& plane, int component, int value)>;

/// Plans a curve's lookup on one plane. Returns null if the plane would not change.
Planned plan_plane(const Curve& curve, const PlaneSpec& plane, const Executor& executor);

/// Plans a curve on RGB or on luma, and also on chroma if `with_chroma` is set. Alpha is kept, and a plane
/// that would not change is not looked up.
PlannedRoi plan(const Curve& curve, bool with_chroma, const Layout& layout, const Executor& executor);

/// The curve v^(1 / gamma), where v runs from 0 at black to 1 at white. A gamma above 1 brightens.
struct Gamma {
  double gamma = 1;
};

inline Status check(const Gamma& /*params*/) { return {}; }
inline bool is_idle(const Gamma& params) { return params.gamma == 1; }
PlannedRoi plan(const Gamma& params, const Layout& layout, const Executor& executor);

/// The layout of a plane's lookup tables, one for each channel, end to end. Each has an entry in the stored
/// sample format for every value. Kernels may read kSlack bytes past the last table.
struct Shape {
  int entries = 0;
  int low_padding = 0;
  bool is_shared = false;  ///< The first table serves every channel but the kept one

  static constexpr int kSlack = 4;

  static Shape of(const PlaneSpec& plane) {
    return {plane.max_value + 1, plane.low_padding, plane.shape.channels == 1};
  }
};

/// The tables are in the executor's memory. Their contents may change between runs.
using Tables = std::shared_ptr<const std::uint8_t>;

/// The base of the host's stages, which lets two in a row become one.
class LookupStage : public Stage {
 public:
  SharedStage followed_by(const Stage& next, const Executor& executor) const final;
  std::optional<DeviceStep> on_device() const final;

 protected:
  LookupStage(Tables tables, const Shape& shape, const PlaneSpec& plane)
      : Stage({.cost = plane.is_deep() ? 4.0 : 1.0, .in_place = true, .is_pointwise = true}),
        tables_(std::move(tables)),
        shape_(shape),
        plane_(plane) {}

  const std::uint8_t* tables() const { return tables_.get(); }
  const Shape& shape() const { return shape_; }
  std::uint32_t kept_bits() const { return plane_.kept_bits(); }

 private:
  int look_up(int channel, int value) const;

  Tables tables_;
  Shape shape_;
  PlaneSpec plane_;
};

inline simd::Dispatch<OwnedStage(const Tables& tables, const Shape& shape, const PlaneSpec& plane)>
    host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Tables& tables, const Shape& shape, const PlaneSpec& plane,
                                           gpu::Stream& stream);

inline Planned plan_lookup(const Tables& tables, const Shape& shape, const PlaneSpec& plane,
                           const Executor& executor) {
  return executor.stream != nullptr ? device_kernel(tables, shape, plane, *executor.stream)
                                    : chain_of(host_stage[executor.target](tables, shape, plane), executor);
}

}  // namespace hipcv::curves
