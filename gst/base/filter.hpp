// The element that hosts an Operator: it negotiates, picks a back end and buffers for each frame, and runs
// it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "gst/base/element.hpp"
#include "gst/base/plan.hpp"
#include "gst/base/pools.hpp"
#include "gst/base/runner.hpp"

namespace hipcv::gst {

class Filter final : public Element {
 public:
  explicit Filter(Parts parts);

  static Properties properties();
  static Owned<GstCaps> template_caps(const Operator& defaults, GstPadDirection direction);
  static void init_class(GstBaseTransformClass* klass);

 private:
  std::shared_ptr<const Operator> op() const { return std::static_pointer_cast<const Operator>(settings()); }

  // Settings and caps
  void read(guint id, GValue* value) const override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;
  GstCaps* other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter);
  bool query(GstPadDirection direction, GstQuery* query);
  GstCaps* fixate(GstPadDirection direction, GstCaps* caps, GstCaps* candidates);
  bool set_caps(GstCaps* in, GstCaps* out);
  Result<Owned<GstCaps>> output_that_downstream_takes(const Operator& next, GstCaps* in) const;
  Result<std::unique_ptr<Plan>> make_plan(const std::shared_ptr<const Operator>& next, const GstCaps* in,
                                          const GstCaps* out);
  void install(std::unique_ptr<Plan> plan);

  // Allocation
  bool unit_size(GstCaps* caps, gsize* size);
  bool filter_meta(GstQuery* query, GType api, const GstStructure* params);
  bool propose_allocation(GstQuery* downstream, GstQuery* query);
  bool decide_allocation(GstQuery* query);

  // Events
  bool sink_event(GstEvent* event) override;
  bool source_event(GstEvent* event);

  // Frames
  Result<DeviceRunner*> runner_on(gpu::Device& device);
  Result<DeviceRunner*> runner_for(const Operator& op, GstBuffer* input);
  void report_backend(const DeviceRunner* runner);
  bool may_forward(GstBuffer* input) const;
  GstFlowReturn copy_to_default_layout(GstBuffer* input, GstBuffer** output);
  Status choose_variant(GstBuffer* input);
  GstFlowReturn choose_output(GstBuffer* input, GstBuffer** output);
  GstFlowReturn transform(GstBuffer* input, GstBuffer* output);

  // These belong to the streaming thread. Kernels refer to the runners' streams, so the plan goes first.
  std::map<gpu::Device*, DeviceRunner> runners_;
  std::unique_ptr<Plan> plan_;
  OutputPools pools_;
  bool offered_video_meta_ = false;  ///< On our own account, not downstream's
  std::set<std::string> warnings_;

  /// From choose_output() to transform(). No variant means nothing to do.
  Plan::Variant* variant_ = nullptr;
  DeviceRunner* runner_ = nullptr;

  std::atomic<Backend> active_backend_ = Backend::automatic;
  std::mutex pointer_mutex_;
  std::optional<Motion> pointer_motion_;
};

}  // namespace hipcv::gst
