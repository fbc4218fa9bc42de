#include "gst/elements/deinterlace/field_filter.hpp"

namespace hipcv::gst {
namespace {

/// The processor's inputs hold the fields at these times from the current one.
constexpr std::array kFieldTimes{0, -2, -1, 1, 2};

struct FieldProcessor final : ProcessorWith<const deinterlace::Fields&> {
  bool is_bottom = false;

  Effect begin(const FrameContext& frame) override {
    is_bottom = frame.element.state<FieldQueue>().current().is_bottom;
    return Effect::new_frame;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, {is_bottom, in[1], in[2], in[3], in[4]});
  }
};

bool has_single_fields(const CapsInfo& info) {
  return info.video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

}  // namespace

PlannedProcessor FieldFilter::processor_for(const PlannedWith<const deinterlace::Fields&>& kernel) {
  return make_processor<FieldProcessor>(kernel);
}

int FieldFilter::reach() const { return field_reach(plan()->op()->as<deinterlace::Params>().method); }

bool FieldFilter::has_fields(GstBuffer* buffer) const {
  const Output& output = plan()->output();
  return !output.is_identity && !is_empty_gap(buffer) &&
         (output.caps.deinterlacing == Deinterlacing::forced || plan()->in().layout_of(buffer).interlaced);
}

GstFlowReturn FieldFilter::generate_output(GstBuffer** output) {
  if (plan() == nullptr) return Filter::generate_output(output);
  if (base()->queued_buf != nullptr) {
    Owned<GstBuffer> input(std::exchange(base()->queued_buf, nullptr));
    if (const GstFlowReturn flow = begin_input(); flow != GST_FLOW_OK) return flow;
    if (!has_fields(input.get())) {
      if (const GstFlowReturn flow = drain(); flow != GST_FLOW_OK) return flow;
      base()->queued_buf = input.release();
      return Filter::generate_output(output);
    }
    if (const GstFlowReturn flow = take_input(std::move(input)); flow != GST_FLOW_OK) return flow;
  }
  Owned<GstBuffer> frame;
  const GstFlowReturn flow = next_output(reach(), frame);
  *output = frame.release();
  return flow;
}

GstFlowReturn FieldFilter::take_input(Owned<GstBuffer> buffer) {
  const PadBuffer input{buffer.get(), &plan()->in()};
  if (!path().choose_backend(*plan()->op(), {&input, 1})) return GST_FLOW_ERROR;
  std::vector<Field> fields =
      fields_of(buffer.get(), plan()->in(), plan()->output().caps.doubles_rate, is_reversed());
  if (GST_BUFFER_IS_DISCONT(buffer.get()) || !queue().can_take(fields[0])) {
    if (const GstFlowReturn flow = drain(); flow != GST_FLOW_OK) return flow;
  }
  // Fields are left over when downstream refuses a frame. They must not pile up behind an unlinked pad.
  while (queue().find_ready(field_reach(deinterlace::Method::adaptive))) queue().advance();
  queue().push(std::move(fields));
  return GST_FLOW_OK;
}

/// Makes the next frame, if its field has this many fields after it.
GstFlowReturn FieldFilter::next_output(int later_fields, Owned<GstBuffer>& output) {
  FieldQueue& fields = queue();
  const int reach = this->reach();
  const bool is_ready = fields.find_ready(later_fields);
  fields.keep_history(reach);
  send_due_events();
  if (!is_ready) return GST_FLOW_OK;

  std::array<PadBuffer, kFieldTimes.size()> inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const int offset = is_reversed() ? -kFieldTimes[i] : kFieldTimes[i];
    if (std::abs(offset) <= reach) inputs[i] = fields.input(offset, plan()->in());
  }
  if (!path().choose_backend(*plan()->op(), inputs)) return GST_FLOW_ERROR;
  const Result<Processor*> processor = plan()->processor(path().stream(), true);
  if (!processor) return flow_of(processor.error(), ErrorKind::resource);
  Owned<GstBuffer> buffer(gst_buffer_ref(inputs[0].buffer));
  const GstFlowReturn flow =
      path().process({*processor, *plan()->op(), inputs, plan()->change(true), Forwarding::never}, buffer);
  if (flow == GST_FLOW_OK) {
    label_output(fields.current(), buffer.get());
    output = std::move(buffer);
  }
  fields.advance();
  return flow;
}

GstClockTime FieldFilter::latency() const {
  int fields = plan()->output().is_identity ? 0 : reach();
  // The field after a frame's first one arrives with it.
  if (fields == 1 && !plan()->output().caps.doubles_rate && !has_single_fields(plan()->in())) fields = 0;
  return frame_period(plan()->in().video) * fields / 2;
}

guint FieldFilter::most_buffers_held() const {
  if (plan()->output().is_identity) return 0;
  // This is enough for any method, since the method can change at any frame. One more buffer is held when
  // downstream refuses the first of a frame's fields.
  constexpr guint kHeldFields = 2 * field_reach(deinterlace::Method::adaptive);
  return has_single_fields(plan()->in()) ? kHeldFields : kHeldFields / 2 + 1;
}

/// The waiting fields have been timed for the current output caps, so they go before those can change.
Status FieldFilter::prepare(const SharedSettings& next, GstCaps* caps) {
  if (plan() != nullptr && next->as<Operator>().output_for().caps != plan()->output().caps) {
    drain_between_buffers();
  }
  return Filter::prepare(next, caps);
}

}  // namespace hipcv::gst
