// The element that swaps each buffer for the frame stashed on it. Its output's caps come with the frames.
#pragma once

#include <optional>

#include "common/geometry/point_map.hpp"
#include "gst/base/memory/pools.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "gst/base/transform.hpp"

namespace hipcv::gst {

class Restorer;

class Restoring : public Settings {
 public:
  using Host = Restorer;

  /// Gives the frame, which is writable, what has been learnt of it. `back` is from `travelled` to the frame.
  virtual void bring_back(GstBuffer* travelled, GstBuffer* frame, const PointMap& back) const = 0;
};

class Restorer final : public Transform {
 public:
  using Transform::Transform;

  static std::vector<PadDescription> pads(const Settings& defaults);
  static void init_class(GstBaseTransformClass* klass);

 private:
  bool sink_event(Owned<GstEvent> event) override;
  bool query(GstPadDirection direction, GstQuery* query) override;
  void reset() override;

  GstFlowReturn generate(GstBuffer** output);
  Result<PointMap> way_back(GstBuffer* travelled, const Stash* stash) const;
  GstFlowReturn announce(GstCaps* stashed);
  void send_waiting_events();
  GstFlowReturn copy_for_downstream(Owned<GstBuffer>& frame);

  std::optional<Size> input_size_;  ///< A tensor's caps have none
  Owned<GstCaps> stashed_caps_;     ///< The last, for which the rest holds
  Port port_;                       ///< Its layout is set only for a format of ours
  bool needs_system_memory_ = false;
  bool has_sent_caps_ = false;
  OutputPools pools_;
};

}  // namespace hipcv::gst
