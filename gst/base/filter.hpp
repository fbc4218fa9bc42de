// The base class of elements that run an Operator. It negotiates, and hands each frame to its FramePath.
#pragma once

#include "gst/base/exec/frame_path.hpp"
#include "gst/base/exec/plan.hpp"
#include "gst/base/transform.hpp"

namespace hipcv::gst {

class Filter : public Transform {
 public:
  explicit Filter(Parts parts);

  static Properties properties();
  static std::vector<PadDescription> pads(const Operator& defaults);
  static void init_class(GstBaseTransformClass* klass);

  const Fusion* fusion() const final { return &path_.fusion(); }

 protected:
  /// Returns the plan for the current caps, or null before there are any.
  const Plan* plan() const { return plan_.get(); }
  Plan* plan() { return plan_.get(); }
  FramePath& path() { return path_; }

  /// Gives the next output. GstBaseTransform calls it after each input, until it gives none.
  virtual GstFlowReturn generate_output(GstBuffer** output);
  bool sink_event(Owned<GstEvent> event) override;
  bool query(GstPadDirection direction, GstQuery* query) override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;
  void read(guint /*id*/, GValue* value) const override { path_.backends().read(value); }

 private:
  /// Returns the applied settings, with the contents of any files that have been read for them.
  std::shared_ptr<const Operator> op() const;

  // Settings and caps
  GstCaps* other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter);
  GstPad* opposite_pad(GstPadDirection direction) const;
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
  const StageList* publish_chain_role(bool interlaced);

  // Allocation and events
  bool filter_meta(GstQuery* query, GType api, const GstStructure* params);
  bool propose_allocation(GstQuery* downstream, GstQuery* query);
  bool decide_allocation(GstQuery* query);
  bool src_event(Owned<GstEvent> event);

  GstFlowReturn chain(GstBuffer* buffer);
  GstPadChainFunction parent_chain_;

  // These belong to the streaming thread.
  FramePath path_{*this};
  std::unique_ptr<Plan> plan_;
  std::string size_warning_;         ///< The last warning about the input's size, for as long as it holds
  bool offered_video_meta_ = false;  ///< We told upstream that we read any strides, whatever downstream reads

  /// Other threads read these parts of the plan.
  mutable std::mutex shared_mutex_;
  std::shared_ptr<const Operator> planned_settings_;
  std::shared_ptr<const Operator> loaded_settings_;
  std::optional<PointMap> navigation_map_;
};

}  // namespace hipcv::gst
