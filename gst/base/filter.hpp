// The element that hosts an Operator: it negotiates, picks a back end and buffers for each frame, and runs
// it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "gst/base/exec/plan.hpp"
#include "gst/base/memory/pools.hpp"
#include "gst/base/transform.hpp"
#include "gst/elements/tensor/crops.hpp"

namespace hipcv::gst {

class Filter final : public Transform {
 public:
  explicit Filter(Parts parts);

  static Properties properties() { return Backends::properties(); }
  static std::vector<PadDescription> pads(const Operator& defaults);
  static void init_class(GstBaseTransformClass* klass);

 private:
  /// The settings in force, with whatever files have been read for them.
  std::shared_ptr<const Operator> op() const;

  // Settings and caps
  void read(guint /*id*/, GValue* value) const override { backends_.read(value); }
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;
  GstCaps* other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter);
  GstPad* pad_opposite(GstPadDirection direction) const;
  bool query(GstPadDirection direction, GstQuery* query) override;
  Owned<GstCaps> caps_answer(const Operator& op, GstPadDirection direction, GstCaps* filter) const;
  Owned<GstCaps> usable_part_of(Owned<GstCaps> caps) const override;
  GstCaps* fixate(GstPadDirection direction, GstCaps* caps, Owned<GstCaps> candidates);
  Owned<GstCaps> in_best_memory(const GstCaps* input, GstCaps* candidates) const;
  bool set_caps(GstCaps* in, GstCaps* out);
  Result<Owned<GstCaps>> output_that_downstream_takes(const Operator& next, GstCaps* in) const;
  Result<std::unique_ptr<Plan>> make_plan(const std::shared_ptr<const Operator>& next, const GstCaps* in,
                                          const GstCaps* out);
  void before_change(GstBuffer* buffer) override;
  Status check_fit(const Operator& next, GstCaps* caps) const;
  void install(std::unique_ptr<Plan> plan);
  void warn_of_plan();

  // Allocation
  bool unit_size(GstCaps* caps, gsize* size);
  bool filter_meta(GstQuery* query, GType api, const GstStructure* params);
  bool propose_allocation(GstQuery* downstream, GstQuery* query);
  bool decide_allocation(GstQuery* query);

  // Events
  bool sink_event(Owned<GstEvent> event) override;
  bool source_event(Owned<GstEvent> event);

  // Frames
  bool may_forward(GstBuffer* input) const;
  GstFlowReturn copy_to_default_layout(GstBuffer* input, GstBuffer** output);
  GstFlowReturn choose_variant(GstBuffer* input);
  GstFlowReturn acquire_output(GstBuffer* input, GstBuffer** output);
  GstFlowReturn choose_output(GstBuffer* input, GstBuffer** output);
  GstFlowReturn transform(GstBuffer* input, GstBuffer* output);
  GstFlowReturn generate(GstBuffer** output);
  GstFlowReturn begin_crops(Owned<GstBuffer> input);

  // These belong to the streaming thread.
  Backends backends_;
  std::unique_ptr<Plan> plan_;
  OutputPools pools_;
  std::string misfit_;  ///< The last warning that the settings do not suit the input's size, while that is so
  bool offered_video_meta_ = false;  ///< On our own account, not downstream's

  /// For the frame in hand. No variant means nothing to do.
  Plan::Variant* variant_ = nullptr;
  DeviceRunner* runner_ = nullptr;
  Effect effect_ = Effect::none;
  Owned<GstBuffer> cropped_;
  Crops crops_;  ///< Those of `cropped_` that are in no batch yet

  /// Other threads read these parts of the plan.
  mutable std::mutex shared_mutex_;
  std::shared_ptr<const Operator> planned_settings_;
  std::shared_ptr<const Operator> loaded_settings_;
  std::optional<PointMap> pointer_motion_;
};

}  // namespace hipcv::gst
