#include "gst/base/aggregator.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/caps/negotiation.hpp"
#include "gst/base/detections/detection_history.hpp"

namespace hipcv::gst {
namespace {

GQuark sink_quark() {
  static const GQuark quark = g_quark_from_static_string("hipcv-sink-pad");
  return quark;
}

SinkPad& sink_of(gpointer pad) {
  return *static_cast<SinkPad*>(g_object_get_qdata(G_OBJECT(pad), sink_quark()));
}

void forget_flushed(const SinkPads& sinks) {
  for (SinkPad* sink : sinks) {
    if (sink->was_flushed.exchange(false)) sink->forget_frames();
  }
}

}  // namespace

bool QueuedBuffer::shares_pixels_with(const QueuedBuffer& other) const {
  if (!has_picture() || !other.has_picture()) return false;
  const auto only_memory = [](const QueuedBuffer& frame) {
    return gst_buffer_n_memory(frame.buffer.get()) == 1 ? gst_buffer_peek_memory(frame.buffer.get(), 0)
                                                        : nullptr;
  };
  const bool is_same =
      buffer == other.buffer ||
      (only_memory(*this) != nullptr && only_memory(*this) == only_memory(other) &&
       has_default_layout(buffer.get(), info) && has_default_layout(other.buffer.get(), other.info));
  return is_same && info.layout == other.info.layout;
}

void SinkPad::hold(QueuedBuffer frame) {
  if (frame.shares_pixels_with(held)) frame.serial = held.serial;
  held = std::move(frame);
}

QueuedBuffer SinkPad::peek() const {
  QueuedBuffer next{Owned<GstBuffer>(gst_aggregator_pad_peek_buffer(pad)), info};
  next.serial = next_serial();
  next.pad_index = index;
  GST_OBJECT_LOCK(pad);
  const GstSegment segment = pad->segment;
  GST_OBJECT_UNLOCK(pad);
  if (!next.buffer || !GST_BUFFER_PTS_IS_VALID(next.buffer.get()) || segment.format != GST_FORMAT_TIME) {
    return next;
  }

  const GstClockTime pts = next.buffer->pts;
  GstClockTime duration = next.buffer->duration;
  if (!GST_CLOCK_TIME_IS_VALID(duration) && info.video.fps_n > 0) {
    duration = gst_util_uint64_scale_int(GST_SECOND, info.video.fps_d, info.video.fps_n);
  }
  // A time outside the segment is clamped to the segment's edge.
  const auto running = [&](GstClockTime time) {
    return gst_segment_to_running_time(&segment, GST_FORMAT_TIME,
                                       std::min(std::max(time, segment.start), segment.stop));
  };
  next.start = running(pts);
  if (GST_CLOCK_TIME_IS_VALID(duration)) next.end = running(pts + duration);
  if (next.end < next.start) std::swap(next.start, next.end);  // The segment plays backwards
  return next;
}

SinkPads::SinkPads(GstElement* element) {
  const ObjectLock lock(element);
  for (const GList* item = element->sinkpads; item != nullptr; item = item->next) {
    pads_.push_back(Owned<GstPad>(GST_PAD(gst_object_ref(item->data))));
    sinks_.push_back(&sink_of(item->data));
  }
  std::ranges::sort(sinks_, {}, &SinkPad::index);
}

Aggregator::Aggregator(Parts parts) : Element(std::move(parts)) {
  // GstAggregator sends the segment only ahead of a buffer, so events that must follow it go out from here.
  const auto send_events = [](GstPad* pad, GstPadProbeInfo* info, gpointer self) {
    static_cast<Aggregator*>(self)->send_tags();
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    if (!is_empty_gap(buffer)) return GST_PAD_PROBE_OK;
    gst_pad_push_event(pad, gst_event_new_gap(buffer->pts, buffer->duration));
    return GST_PAD_PROBE_DROP;
  };
  gst_pad_add_probe(base()->srcpad, GST_PAD_PROBE_TYPE_BUFFER, send_events, this, nullptr);
  keep_detection_history(base()->srcpad);
}

void Aggregator::init_class(GstAggregatorClass* klass) {
  Backends::init_class(G_OBJECT_CLASS(klass));
  klass->start = Callback<&Element::start>::call;
  klass->stop = Callback<&Element::stop>::call;
  klass->create_new_pad = Callback<&Aggregator::create_pad, nullptr>::call;
  klass->sink_event = Callback<&Aggregator::sink_event>::call;
  klass->sink_query = Callback<&Aggregator::sink_query>::call;
  klass->sink_query_pre_queue = Callback<&Aggregator::query_before_queue>::call;
  klass->negotiate = Callback<&Aggregator::forget_negotiation>::call;
  klass->get_next_time = Callback<&Aggregator::next_time_of_pads, GST_CLOCK_TIME_NONE>::call;
  klass->aggregate = Callback<&Aggregator::aggregate_pads, GST_FLOW_ERROR>::call;
}

const GstAggregatorClass& Aggregator::parent_class() {
  static const auto* const klass = static_cast<GstAggregatorClass*>(g_type_class_ref(parent_type()));
  return *klass;
}

GstAggregatorPad* Aggregator::make_pad(GstPadTemplate* pad_template, const char* name, int index) {
  auto* sink = new SinkPad{nullptr, index};
  auto* pad = sink->pad =
      GST_AGGREGATOR_PAD(g_object_new(GST_PAD_TEMPLATE_GTYPE(pad_template), "name", name, "direction",
                                      GST_PAD_SINK, "template", pad_template, nullptr));
  g_object_set_qdata_full(G_OBJECT(pad), sink_quark(), sink,
                          [](gpointer data) { delete static_cast<SinkPad*>(data); });
  GST_PAD_SET_ACCEPT_INTERSECT(pad);  // Caps may lack a field of the template, such as framerate
  watch_caps(GST_PAD(pad));
  return pad;
}

GstAggregatorPad* Aggregator::make_numbered_pad(GstPadTemplate* pad_template, const char* name) {
  constexpr std::string_view kPadPrefix = "sink_";
  std::set<int> taken;
  for (const SinkPad* sink : SinkPads(element())) taken.insert(sink->index);
  int index = 0;
  while (taken.contains(index)) ++index;
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted.starts_with(kPadPrefix) && wanted != GST_PAD_TEMPLATE_NAME_TEMPLATE(pad_template)) {
    const auto parsed =
        std::from_chars(wanted.data() + kPadPrefix.size(), wanted.data() + wanted.size(), index);
    if (parsed.ec != std::errc() || index < 0 || taken.contains(index)) return nullptr;
  }
  return make_pad(pad_template, (std::string(kPadPrefix) + std::to_string(index)).c_str(), index);
}

GstAggregatorPad* Aggregator::create_pad(GstPadTemplate* pad_template, const gchar* name,
                                         const GstCaps* /*caps*/) {
  return request_pad(pad_template, name);
}

void Aggregator::check_caps_event(GstPad* pad, GstCaps* caps) {
  if (gst_pad_query_accept_caps(pad, caps)) return;
  const Status status = check_input(GST_PAD_PAD_TEMPLATE(pad), GST_PAD_NAME(pad), caps);
  caps_succeeded(status ? explain_refused_output(base()->srcpad, caps) : status, ErrorKind::stream);
}

/// GstAggregator drops tag and stream-start events, so we send them on. A new stream ends the old tags.
void Aggregator::keep_event(GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event, &tags);
    waiting_tags_[gst_tag_list_get_scope(tags)].reset(gst_event_ref(event));
  } else if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    const gchar* id = nullptr;
    gst_event_parse_stream_start(event, &id);
    if (std::exchange(stream_id_, id) == id) return;
    waiting_tags_ = {};
    if (gst_pad_has_current_caps(base()->srcpad)) gst_pad_push_event(base()->srcpad, gst_event_ref(event));
  }
}

void Aggregator::send_tags() {
  for (Owned<GstEvent>& tags : waiting_tags_) {
    if (tags) gst_pad_push_event(base()->srcpad, tags.release());
  }
}

bool Aggregator::sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) {
  SinkPad& sink = sink_of(pad);
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) sink.was_flushed = true;
  if (is_main_input(sink)) keep_event(event.get());
  if (GST_EVENT_TYPE(event.get()) != GST_EVENT_CAPS) {
    return parent_class().sink_event(base(), pad, event.release()) != FALSE;
  }
  GstCaps* caps = caps_of(event.get());
  const Result<CapsInfo> info = parse_video_caps(caps);
  sink.caps.reset(info ? gst_caps_ref(caps) : nullptr);
  if (!info) {
    return caps_succeeded(fail("on ", GST_PAD_NAME(pad), ", ", info.error().message), ErrorKind::stream);
  }
  sink.info = *info;
  return true;
}

bool Aggregator::sink_query(GstAggregatorPad* pad, GstQuery* query) {
  return parent_class().sink_query(base(), pad, query) ||
         (GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT &&
          Backends::share_context(settings()->as<KernelSettings>(), query));
}

/// The output's caps depend on the frames, so negotiate_output() negotiates them later.
bool Aggregator::forget_negotiation() {
  negotiated_.reset();
  return true;
}

Result<Owned<GstCaps>> Aggregator::caps_for_downstream(GstCaps* caps) const {
  GstPad* source = base()->srcpad;
  if (!gst_pad_is_linked(source) || gst_pad_peer_query_accept_caps(source, caps)) {
    return Owned<GstCaps>(gst_caps_ref(caps));
  }
  const Owned<GstCaps> wanted(gst_pad_peer_query_caps(source, caps));
  const Owned<GstCaps> candidates = intersect_caps(wanted.get(), caps);
  if (!gst_caps_is_empty(candidates.get())) {
    Owned<GstCaps> completed = complete_caps(caps, candidates.get());
    if (gst_pad_peer_query_accept_caps(source, completed.get())) return completed;
  }
  return explain_refused_output(source, caps);
}

GstFlowReturn Aggregator::refuse_output(const Error& error) {
  GstPad* source = base()->srcpad;
  const Owned<GstPad> peer(gst_pad_get_peer(source));
  if (GST_PAD_IS_FLUSHING(source) || !peer || GST_PAD_IS_FLUSHING(peer.get())) return GST_FLOW_FLUSHING;
  caps_succeeded(error, ErrorKind::stream);
  return GST_FLOW_NOT_NEGOTIATED;
}

GstFlowReturn Aggregator::negotiate_output(GstCaps* caps, const CapsInfo& info) {
  if (negotiated_ && gst_caps_is_equal(negotiated_.get(), caps)) return GST_FLOW_OK;
  GstPad* source = base()->srcpad;
  const Result<Owned<GstCaps>> output = caps_for_downstream(caps);
  if (!output) return refuse_output(output.error());
  const Owned<GstCaps> current(gst_pad_get_current_caps(source));
  if (!current || !gst_caps_is_equal(current.get(), output->get())) {
    gst_aggregator_set_src_caps(base(), output->get());
  }
  const guint held_before = path_.pools().downstream_holds();
  path_.pools().ask_downstream(source, output->get(), info);
  negotiated_.reset(gst_caps_ref(caps));

  // Upstream sized its pool before we knew how many of its buffers downstream would hold.
  if (path_.pools().downstream_holds() > held_before) {
    for (const SinkPad* sink : SinkPads(element())) {
      if (is_main_input(*sink)) gst_pad_push_event(GST_PAD(sink->pad), gst_event_new_reconfigure());
    }
  }
  return GST_FLOW_OK;
}

GstFlowReturn Aggregator::finish(Owned<GstBuffer> output) {
  if (GST_BUFFER_PTS_IS_VALID(output.get())) {
    const ObjectLock lock(base());
    GST_AGGREGATOR_PAD(base()->srcpad)->segment.position = output->pts;
  }
  return gst_aggregator_finish_buffer(base(), output.release());
}

/// The gap is pushed as a buffer, which the constructor's probe turns into an event.
GstFlowReturn Aggregator::finish_gap(GstClockTime pts, GstClockTime duration) {
  Owned<GstBuffer> gap(gst_buffer_new());
  gap->pts = GST_CLOCK_TIME_IS_VALID(pts) ? pts : GST_AGGREGATOR_PAD(base()->srcpad)->segment.start;
  gap->duration = duration;
  GST_BUFFER_FLAG_SET(gap.get(), GST_BUFFER_FLAG_GAP);
  return finish(std::move(gap));
}

/// GstAggregator would queue a query behind the pad's frame, which may be waiting for another pad's. If a tee
/// feeds both, that frame then never comes.
bool Aggregator::query_before_queue(GstAggregatorPad* pad, GstQuery* query) {
  if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN) return true;
  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return sink_query(pad, query);
  return propose_pool(element(), query, Backends::device_for(settings()->as<KernelSettings>()),
                      buffers_kept(sink_of(pad)));
}

Status Aggregator::prepare(const SharedSettings& next, GstCaps* /*caps*/) {
  HIPCV_TRY(path_.backends().runner_for(next->as<KernelSettings>()));
  return {};
}

bool Aggregator::adopt_settings(const SinkPad& sink, GstBuffer* frame) {
  sync_controllers(sink.pad->segment, frame);
  return adopt_settings(sink.caps.get());
}

bool Aggregator::adopt_settings(GstCaps* caps) {
  if (!is_running()) return succeeded(apply_settings(requested().get(), caps), ErrorKind::settings);
  if (settings_changed()) try_new_settings(caps);
  return true;
}

GstClockTime Aggregator::next_time_of_pads() {
  forget_flushed(SinkPads(element()));
  return next_time();
}

GstFlowReturn Aggregator::aggregate_pads(gboolean timeout) {
  const SinkPads sinks(element());
  forget_flushed(sinks);
  std::vector<int> indices;
  for (const SinkPad* sink : sinks) {
    if (!sink->caps && sink->peek().has_picture()) return GST_FLOW_NOT_NEGOTIATED;
    indices.push_back(sink->index);
  }
  path_.backends().keep_only_pads(indices);
  return aggregate(sinks, timeout != FALSE);
}

void Aggregator::reset() {
  const auto forget = [](GstElement* /*element*/, GstPad* pad, gpointer /*data*/) -> gboolean {
    sink_of(pad).caps.reset();
    sink_of(pad).forget_frames();
    return TRUE;
  };
  gst_element_foreach_sink_pad(element(), forget, nullptr);  // Unlike SinkPads, this allocates nothing
  negotiated_.reset();
  stream_id_.clear();
  waiting_tags_ = {};
  path_.reset();
}

}  // namespace hipcv::gst
