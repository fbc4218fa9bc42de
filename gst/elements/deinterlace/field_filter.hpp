// A Filter that makes an output from each field, and holds fields back until those after them have arrived.
// Its operator must derive from deinterlace::Params. Frames without fields take Filter's usual way.
#pragma once

#include "gst/base/delaying_filter.hpp"
#include "gst/elements/deinterlace/field_queue.hpp"
#include "kernels/filter/deinterlace/deinterlace.hpp"

namespace hipcv::gst {

class FieldFilter final : public DelayingFilter {
 public:
  using DelayingFilter::DelayingFilter;

  /// Makes the processor that the operator must give for frames with fields.
  static PlannedProcessor processor_for(const PlannedWith<const deinterlace::Fields&>& kernel);

 private:
  GstFlowReturn generate_output(GstBuffer** output) override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;

  bool is_holding() override { return queue().is_waiting(); }
  void hold(Owned<GstEvent> event) override { queue().hold(std::move(event)); }
  std::vector<Owned<GstEvent>> take_due_events() override { return queue().take_due_events(); }
  GstFlowReturn next_drained(Owned<GstBuffer>& output) override { return next_output(0, output); }
  void discard() override { queue().clear(); }
  GstClockTime latency() const override;
  guint most_buffers_held() const override;

  FieldQueue& queue() { return state<FieldQueue>(); }
  int reach() const;
  bool is_reversed() const { return base()->segment.rate < 0; }
  bool has_fields(GstBuffer* buffer) const;

  GstFlowReturn take_input(Owned<GstBuffer> buffer);
  GstFlowReturn next_output(int later_fields, Owned<GstBuffer>& output);
};

}  // namespace hipcv::gst
