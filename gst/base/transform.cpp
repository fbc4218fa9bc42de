#include "gst/base/transform.hpp"

#include "gst/base/detections/detection_history.hpp"

namespace hipcv::gst {

Transform::Transform(Parts parts) : Element(std::move(parts)) {
  watch_caps(base()->sinkpad);
  keep_detection_history(base()->srcpad);
}

void Transform::init_class(GstBaseTransformClass* klass) {
  klass->start = Callback<&Element::start>::call;
  klass->stop = Callback<&Element::stop>::call;
  klass->before_transform = Callback<&Transform::before_buffer>::call;
  klass->sink_event = Callback<&Transform::sink_event>::call;
  klass->query = Callback<&Transform::query_unless_stopped>::call;
  klass->transform_ip_on_passthrough = FALSE;
}

std::vector<PadDescription> Transform::pads_with(Owned<GstCaps> sink, Owned<GstCaps> source) {
  std::vector<PadDescription> pads;
  pads.push_back({"sink", GST_PAD_SINK, std::move(sink)});
  pads.push_back({"src", GST_PAD_SRC, std::move(source)});
  return pads;
}

const GstBaseTransformClass& Transform::parent_class() {
  static const auto* const klass = static_cast<GstBaseTransformClass*>(g_type_class_ref(parent_type()));
  return *klass;
}

void Transform::before_buffer(GstBuffer* buffer) {
  forget_caps_error();
  if (is_required_downstream(base()->srcpad, buffer)) {
    gst_base_transform_update_qos(base(), 1, -1, 0);  // A timestamp of 0 less 1 means that nothing is late
  }
  sync_controllers(base()->segment, buffer);
  if (is_running() && settings_changed()) {
    const Owned<GstCaps> caps(gst_pad_get_current_caps(base()->sinkpad));
    before_change(buffer);
    if (caps) try_new_settings(caps.get());
  }
}

bool Transform::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_STREAM_START || type == GST_EVENT_EOS) {
    interrupt_state(type);
  }
  if (type == GST_EVENT_CAPS && !is_running()) {
    GstCaps* caps = caps_of(event.get());
    if (!caps_succeeded(apply_settings(requested().get(), caps), ErrorKind::settings)) return false;
  }
  return parent_class().sink_event(base(), event.release()) != FALSE;
}

bool Transform::query(GstPadDirection direction, GstQuery* query) {
  return parent_class().query(base(), direction, query) != FALSE;
}

/// An inactive pad refuses buffers and events, but not queries. An allocation query would then race with
/// stop(), and leave a pool behind.
bool Transform::query_unless_stopped(GstPadDirection direction, GstQuery* asked) {
  const bool is_serialized = (gst_query_type_get_flags(asked->type) & GST_QUERY_TYPE_SERIALIZED) != 0;
  return (!is_serialized || gst_pad_is_active(base()->sinkpad)) && query(direction, asked);
}

void Transform::check_caps_event(GstPad* pad, GstCaps* caps) {
  if (is_running()) try_new_settings(caps);  // Pending or refused settings may suit these caps
  caps_succeeded(check_input(GST_PAD_PAD_TEMPLATE(pad), nullptr, caps), ErrorKind::stream);
}

}  // namespace hipcv::gst
