#include "gst/elements/draw/lead_filter.hpp"

namespace hipcv::gst {

template <class Change>
void LeadFilter::in_step(const Change& change) {
  try {
    change();
  } catch (...) {
    discard();
    throw;
  }
}

GstFlowReturn LeadFilter::generate_output(GstBuffer** output) {
  send_due_events();
  if (plan() == nullptr || base()->queued_buf == nullptr) return Filter::generate_output(output);
  Owned<GstBuffer> input(std::exchange(base()->queued_buf, nullptr));
  if (const GstFlowReturn flow = begin_input(); flow != GST_FLOW_OK) return flow;
  const bool is_gap = is_empty_gap(input.get());
  if (std::exchange(delay_, most_buffers_held()) != most_buffers_held() || is_gap) {
    if (const GstFlowReturn flow = drain(); flow != GST_FLOW_OK) return flow;
  }
  if (is_gap) {
    *output = input.release();
    return GST_FLOW_OK;
  }
  in_step([&] {
    const std::shared_ptr<const Operator>& op = plan()->op();
    state<RedactState>().read(input.get(), plan()->in().layout.size(), {op, &op->as<RedactSettings>()},
                              *this);
    frames_.push_back({std::move(input)});
  });
  return frames_.size() > delay_ ? redact_oldest(false, output) : GST_FLOW_OK;
}

GstFlowReturn LeadFilter::next_drained(Owned<GstBuffer>& output) {
  send_due_events();
  GstBuffer* frame = nullptr;
  const GstFlowReturn flow = redact_oldest(true, &frame);
  output.reset(frame);
  return flow;
}

Owned<GstBuffer> LeadFilter::take_oldest() {
  HeldFrame frame = std::move(frames_.front());
  frames_.pop_front();
  std::ranges::move(frame.events, std::back_inserter(due_events_));
  return std::move(frame.buffer);
}

GstFlowReturn LeadFilter::redact_oldest(bool is_draining, GstBuffer** output) {
  in_step([&] {
    state<RedactState>().advance(is_draining, *this);
    base()->queued_buf = take_oldest().release();
  });
  return Filter::generate_output(output);
}

void LeadFilter::discard() {
  while (is_holding()) take_oldest();
  state<RedactState>().discard_waiting();
}

bool LeadFilter::sink_event(Owned<GstEvent> event) {
  // Events are left over when downstream refuses the frame before them. A flush sends its own.
  if (has_flag(event.get(), GST_EVENT_TYPE_SERIALIZED) &&
      GST_EVENT_TYPE(event.get()) != GST_EVENT_FLUSH_STOP) {
    send_due_events();
  }
  const bool is_segment = GST_EVENT_TYPE(event.get()) == GST_EVENT_SEGMENT;
  const bool is_handled = DelayingFilter::sink_event(std::move(event));
  if (is_segment) state<RedactState>().start_segment();
  return is_handled;
}

Status LeadFilter::prepare(const SharedSettings& next, GstCaps* caps) {
  const bool holds_others =
      plan() != nullptr && std::cmp_not_equal(next->as<RedactSettings>().delay(), most_buffers_held());
  HIPCV_TRY(DelayingFilter::prepare(next, caps));
  if (holds_others) gst_base_transform_reconfigure_sink(base());  // Upstream's pool must have room for them
  return {};
}

void LeadFilter::reset() {
  frames_.clear();
  due_events_.clear();
  DelayingFilter::reset();
}

}  // namespace hipcv::gst
