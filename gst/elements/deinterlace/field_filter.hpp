// A Filter that makes an output from each field, and holds fields back until those after them have arrived.
// Its operator must derive from deinterlace::Params. Frames without fields take Filter's usual way.
#pragma once

#include <atomic>

#include "gst/base/filter.hpp"
#include "gst/elements/deinterlace/field_queue.hpp"
#include "kernels/filter/deinterlace/deinterlace.hpp"

namespace hipcv::gst {

class FieldFilter final : public Filter {
 public:
  using Filter::Filter;

  /// Makes the processor that the operator must give for frames with fields.
  static PlannedProcessor processor_for(const PlannedWith<const deinterlace::Fields&>& kernel);

 private:
  GstFlowReturn generate_output(GstBuffer** output) override;
  bool sink_event(Owned<GstEvent> event) override;
  bool query(GstPadDirection direction, GstQuery* query) override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  FieldQueue& queue() { return state<FieldQueue>(); }
  int reach() const;
  bool is_reversed() const { return base()->segment.rate < 0; }
  bool has_fields(GstBuffer* buffer) const;
  bool ends_run(GstEvent* event) const;

  GstFlowReturn take_input(Owned<GstBuffer> buffer);
  GstFlowReturn next_output(int later_fields, Owned<GstBuffer>& output);
  GstFlowReturn drain();
  void drain_between_buffers();
  void send_due_events();
  void update_latency();

  GstFlowReturn drain_error_ = GST_FLOW_OK;  ///< An event cannot return this, so the next buffer does.
  std::atomic<GstClockTime> latency_ = 0;
};

}  // namespace hipcv::gst
