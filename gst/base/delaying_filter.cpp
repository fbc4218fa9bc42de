#include "gst/base/delaying_filter.hpp"

namespace hipcv::gst {

GstClockTime frame_period(const GstVideoInfo& video) {
  return video.fps_n > 0 ? gst_util_uint64_scale(GST_SECOND, video.fps_d, video.fps_n) : GST_SECOND / 25;
}

GstFlowReturn DelayingFilter::begin_input() {
  if (drain_error_ == GST_FLOW_OK) update_latency();
  return std::exchange(drain_error_, GST_FLOW_OK);
}

GstFlowReturn DelayingFilter::drain() {
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK && is_holding()) {
    Owned<GstBuffer> frame;
    flow = next_drained(frame);
    if (frame) flow = gst_pad_push(base()->srcpad, frame.release());
  }
  discard();
  send_due_events();
  return flow;
}

void DelayingFilter::drain_between_buffers() {
  if (const GstFlowReturn flow = drain(); flow < GST_FLOW_EOS) drain_error_ = flow;
}

void DelayingFilter::send_due_events() {
  for (Owned<GstEvent>& event : take_due_events()) Filter::sink_event(std::move(event));
}

/// Returns whether the next frame, if there is one, will not follow from the last.
bool DelayingFilter::ends_run(GstEvent* event) const {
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

bool DelayingFilter::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_FLUSH_STOP) {
    drain_error_ = GST_FLOW_OK;
    discard();
    const bool is_flushed = Filter::sink_event(std::move(event));
    // Sticky events outlast a flush.
    for (Owned<GstEvent>& held : take_due_events()) {
      if (has_flag(held.get(), GST_EVENT_TYPE_STICKY)) Filter::sink_event(std::move(held));
    }
    return is_flushed;
  }
  if (ends_run(event.get())) {
    drain_between_buffers();
  } else if (has_flag(event.get(), GST_EVENT_TYPE_SERIALIZED) && type != GST_EVENT_CAPS && is_holding()) {
    hold(std::move(event));
    return true;
  }
  const bool is_handled = Filter::sink_event(std::move(event));
  if (type == GST_EVENT_CAPS && plan() != nullptr) update_latency();
  return is_handled;
}

void DelayingFilter::update_latency() {
  const GstClockTime own = latency();
  if (latency_.exchange(own) != own) {
    gst_element_post_message(element(), gst_message_new_latency(GST_OBJECT(element())));
  }
}

bool DelayingFilter::query(GstPadDirection direction, GstQuery* query) {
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
  } else if (type == GST_QUERY_ALLOCATION && plan() != nullptr && most_buffers_held() != 0) {
    raise_buffers_wanted(query, most_buffers_held());
  }
  return true;
}

void DelayingFilter::reset() {
  drain_error_ = GST_FLOW_OK;
  latency_ = 0;
  Filter::reset();
}

}  // namespace hipcv::gst
