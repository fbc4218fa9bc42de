#include "gst/base/element.hpp"

#include <utility>

#include "gst/base/caps.hpp"

namespace hipcv::gst {

Element::Element(Parts parts) : base_(parts.base), requested_(std::move(parts.defaults), parts.clone) {
  // A pad turns down caps that it does not accept before sink_event() sees them, and says nothing.
  const auto watch = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer base) {
    Callback<&Element::screen_caps>::call(GST_BASE_TRANSFORM(base), GST_PAD_PROBE_INFO_EVENT(info));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(GST_BASE_TRANSFORM_SINK_PAD(base_), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, watch, base_,
                    nullptr);
}

SharedSettings Element::settings() const {
  const std::lock_guard lock(mutex_);
  return in_force_ ? in_force_ : requested_.get();
}

bool Element::start() { return succeeded(put_in_force(requested_.get(), nullptr), Fault::settings); }

void Element::stop() {
  reset();
  considered_.reset();
  caps_error_.clear();
  const std::lock_guard lock(mutex_);
  in_force_.reset();
}

Status Element::put_in_force(const SharedSettings& next, GstCaps* caps) {
  const SharedSettings previous = std::exchange(considered_, next);
  HIPCV_TRY(next->check());
  HIPCV_TRY(prepare(next, caps));
  if (const std::string doubt = next->doubt(); !doubt.empty() && (!previous || previous->doubt() != doubt)) {
    post_warning(doubt);
  }
  const std::lock_guard lock(mutex_);
  if (caps != nullptr) in_force_ = next;
  return {};
}

void Element::change_while_running(GstCaps* caps) {
  const SharedSettings next = requested_.get();
  if (next == in_force_) return;
  const bool is_news = next != considered_;
  if (const Status status = put_in_force(next, caps); !status && is_news) {
    post_warning(status.error().message + "; the last good settings stay in force");
  }
}

void Element::before_buffer(GstBuffer* buffer) {
  caps_error_.clear();
  const GstSegment& segment = base_->segment;
  if (segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer)) {
    const GstClockTime time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
    if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(base_), time);
  }
  if (in_force_ && requested_.get() != considered_) {
    const Owned<GstCaps> caps(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(base_)));
    if (caps) change_while_running(caps.get());
  }
}

bool Element::sink_event(GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS && !in_force_) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    if (!caps_succeeded(put_in_force(requested_.get(), caps), Fault::settings)) {
      gst_event_unref(event);
      return false;
    }
  }
  return parent_class().sink_event(base_, event) != FALSE;
}

void Element::screen_caps(GstEvent* event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return;
  GstCaps* caps = nullptr;
  gst_event_parse_caps(event, &caps);
  if (in_force_) {
    change_while_running(caps);  // Settings that are waiting, or were refused, may suit these caps
  }
  if (gst_pad_query_accept_caps(GST_BASE_TRANSFORM_SINK_PAD(base_), caps)) return;
  const Owned<GstCaps> outputs(gst_pad_get_pad_template_caps(GST_BASE_TRANSFORM_SRC_PAD(base_)));
  const Owned<GstCaps> inputs(
      GST_BASE_TRANSFORM_GET_CLASS(base_)->transform_caps(base_, GST_PAD_SRC, outputs.get(), nullptr));
  if (inputs) caps_succeeded(explain_mismatch(caps, inputs.get()), Fault::stream);
}

bool Element::caps_succeeded(const Status& status, Fault fault) {
  if (status) return true;
  if (std::exchange(caps_error_, status.error().message) != status.error().message) succeeded(status, fault);
  return false;
}

void Element::post_warning(const std::string& message) const {
  GST_ELEMENT_WARNING(base_, RESOURCE, SETTINGS, ("%s: %s", GST_ELEMENT_NAME(base_), message.c_str()),
                      (nullptr));
}

bool Element::succeeded(const Status& status, Fault fault) const {
  if (status) return true;
  const int code = fault == Fault::stream     ? int{GST_STREAM_ERROR_FORMAT}
                   : fault == Fault::settings ? int{GST_RESOURCE_ERROR_SETTINGS}
                                              : int{GST_RESOURCE_ERROR_FAILED};
  gst_element_message_full(GST_ELEMENT(base_), GST_MESSAGE_ERROR,
                           fault == Fault::stream ? GST_STREAM_ERROR : GST_RESOURCE_ERROR, code,
                           g_strdup_printf("%s: %s", GST_ELEMENT_NAME(base_), status.error().message.c_str()),
                           nullptr, __FILE__, GST_FUNCTION, __LINE__);
  return false;
}

}  // namespace hipcv::gst
