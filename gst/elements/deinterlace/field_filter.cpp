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

bool has_flag(const GstEvent* event, GstEventTypeFlags flag) {
  return (gst_event_type_get_flags(event->type) & flag) != 0;
}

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
    if (drain_error_ != GST_FLOW_OK) return std::exchange(drain_error_, GST_FLOW_OK);
    update_latency();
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

/// Sends the frames of all the waiting fields, and ends the run.
GstFlowReturn FieldFilter::drain() {
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK && queue().is_waiting()) {
    Owned<GstBuffer> frame;
    flow = next_output(0, frame);
    if (frame) flow = gst_pad_push(base()->srcpad, frame.release());
  }
  queue().clear();
  send_due_events();
  return flow;
}

void FieldFilter::drain_between_buffers() {
  if (const GstFlowReturn flow = drain(); flow < GST_FLOW_EOS) drain_error_ = flow;
}

void FieldFilter::send_due_events() {
  for (Owned<GstEvent>& event : queue().take_due_events()) Filter::sink_event(std::move(event));
}

/// Returns whether the next field, if there is one, will not follow from the last.
bool FieldFilter::ends_run(GstEvent* event) const {
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_CAPS: {
      const Owned<GstCaps> current(gst_pad_get_current_caps(base()->sinkpad));
      return !current || !gst_caps_is_equal(current.get(), caps_of(event));
    }
    case GST_EVENT_STREAM_START:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_GAP:
    case GST_EVENT_EOS: return true;
    default: return gst_video_event_parse_still_frame(event, nullptr) != FALSE;
  }
}

bool FieldFilter::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_FLUSH_STOP) {
    drain_error_ = GST_FLOW_OK;
    queue().clear();
    const bool is_flushed = Filter::sink_event(std::move(event));
    // Sticky events outlast a flush.
    for (Owned<GstEvent>& held : queue().take_due_events()) {
      if (has_flag(held.get(), GST_EVENT_TYPE_STICKY)) Filter::sink_event(std::move(held));
    }
    return is_flushed;
  }
  if (ends_run(event.get())) {
    drain_between_buffers();
  } else if (has_flag(event.get(), GST_EVENT_TYPE_SERIALIZED) && type != GST_EVENT_CAPS &&
             queue().is_waiting()) {
    queue().hold(std::move(event));
    return true;
  }
  const bool is_handled = Filter::sink_event(std::move(event));
  if (type == GST_EVENT_CAPS && plan() != nullptr) update_latency();
  return is_handled;
}

void FieldFilter::update_latency() {
  int fields = plan()->output().is_identity ? 0 : reach();
  // The field after a frame's first one arrives with it.
  if (fields == 1 && !plan()->output().caps.doubles_rate && !has_single_fields(plan()->in())) fields = 0;
  const GstClockTime latency = frame_period(plan()->in().video) * fields / 2;
  if (latency_.exchange(latency) != latency) {
    gst_element_post_message(element(), gst_message_new_latency(GST_OBJECT(element())));
  }
}

bool FieldFilter::query(GstPadDirection direction, GstQuery* query) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  if (type == GST_QUERY_DRAIN && direction == GST_PAD_SINK) drain_between_buffers();
  if (!Filter::query(direction, query)) return false;
  if (type == GST_QUERY_LATENCY) {
    gboolean is_live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &is_live, &least, &most);
    const GstClockTime own = latency_;
    gst_query_set_latency(query, is_live, least + own, GST_CLOCK_TIME_IS_VALID(most) ? most + own : most);
  } else if (type == GST_QUERY_ALLOCATION && plan() != nullptr && !plan()->output().is_identity) {
    // This is enough for any method, since the method can change at any frame. One more buffer is held when
    // downstream refuses the first of a frame's fields.
    constexpr guint kHeldFields = 2 * field_reach(deinterlace::Method::adaptive);
    raise_buffers_wanted(query, has_single_fields(plan()->in()) ? kHeldFields : kHeldFields / 2 + 1);
  }
  return true;
}

/// The waiting fields have been timed for the current output caps, so they go before those can change.
Status FieldFilter::prepare(const SharedSettings& next, GstCaps* caps) {
  if (plan() != nullptr && next->as<Operator>().output_for().caps != plan()->output().caps) {
    drain_between_buffers();
  }
  return Filter::prepare(next, caps);
}

void FieldFilter::reset() {
  drain_error_ = GST_FLOW_OK;
  latency_ = 0;
  Filter::reset();
}

}  // namespace hipcv::gst
