// The pads, events, queries and settings of a Compositor. compositor_frames.cpp makes its output.
#include "gst/elements/layout/compositor.hpp"

#include <gst/video/navigation.h>

#include "gst/base/caps/refusals.hpp"

namespace hipcv::gst {
namespace {

GQuark linked_quark() {
  static const GQuark quark = g_quark_from_static_string("hipcv-was-linked");
  return quark;
}

Error too_many_inputs(std::size_t count) {
  return fail(count, " inputs were asked for, and the limit is ", Compositor::kMaxInputs,
              ". Mix some of them first, in another hipcvmix");
}

/// Returns the longest of the inputs' durations, or nothing if one has no answer.
std::optional<gint64> longest_duration(const SinkPads& sinks, GstFormat format) {
  gint64 longest = -1;
  for (const SinkPad* sink : sinks) {
    gint64 duration = -1;
    if (!gst_pad_peer_query_duration(GST_PAD(sink->pad), format, &duration)) return std::nullopt;
    if (duration == -1) return duration;
    longest = std::max(longest, duration);
  }
  return longest;
}

}  // namespace

std::vector<PadDescription> Compositor::pads(const MixSettings& /*defaults*/) {
  std::vector<PadDescription> pads;
  pads.push_back(
      {"sink_%u", GST_PAD_SINK, pad_caps(kPlanewiseFormats), GST_PAD_REQUEST, MixPadSettings::type()});
  pads.push_back({"src", GST_PAD_SRC, pad_caps(kPlanewiseFormats), GST_PAD_ALWAYS, GST_TYPE_AGGREGATOR_PAD});
  return pads;
}

void Compositor::init_class(GstAggregatorClass* klass) {
  Aggregator::init_class(klass);
  announce_pads(GST_ELEMENT_CLASS(klass));
  GST_ELEMENT_CLASS(klass)->pad_removed = [](GstElement* self, GstPad* pad) {
    Callback<&Compositor::keep_unlinked_settings>::call(self, pad);
  };
  klass->start = Callback<&Compositor::start_mixing>::call;
  klass->flush = Callback<&Compositor::flush, GST_FLOW_ERROR>::call;
  klass->negotiate = Callback<&Compositor::renegotiate>::call;
  klass->src_event = Callback<&Compositor::src_event>::call;
  klass->src_query = Callback<&Compositor::src_query>::call;
  klass->peek_next_sample = Callback<&Compositor::peek_sample, nullptr>::call;
}

/// Before the start, too many pads are an error from start_mixing(), since a launch line would only say that
/// it could not link one. Later they are refused, and the stream goes on.
GstAggregatorPad* Compositor::request_pad(GstPadTemplate* pad_template, const char* name) {
  const std::size_t count = SinkPads(element()).size() + 1;
  if (count > kMaxInputs && gst_pad_is_active(base()->srcpad)) {
    post_warning(too_many_inputs(count).message);
    return nullptr;
  }
  GstAggregatorPad* pad = make_numbered_pad(pad_template, name);
  if (pad == nullptr) return nullptr;
  const auto note_link = [](GstPad* linked, GstObject* /*parent*/, GstPad* /*peer*/) {
    g_object_set_qdata(G_OBJECT(linked), linked_quark(), linked);
    return GST_PAD_LINK_OK;
  };
  gst_pad_set_link_function(GST_PAD(pad), note_link);

  const std::scoped_lock lock(shared_mutex_);
  const auto earlier = unlinked_pads_.extract(name != nullptr ? name : "");
  pad_settings(pad).update([&](Settings& settings) {
    auto& own = static_cast<MixPadSettings&>(settings);
    own.zorder = static_cast<guint>(count);
    if (earlier) own = *earlier.mapped();
  });
  return pad;
}

/// For `decodebin ! m.sink_0`, a launch line requests the pad, sets its properties and releases it, since
/// there is nothing to link yet. So a pad that was never linked leaves its settings to the next of its name.
bool Compositor::keep_unlinked_settings(GstPad* pad) {
  if (!GST_PAD_IS_SINK(pad) || g_object_get_qdata(G_OBJECT(pad), linked_quark()) != nullptr) return false;
  const std::scoped_lock lock(shared_mutex_);
  if (unlinked_pads_.size() == kMaxInputs) return false;
  unlinked_pads_[GST_PAD_NAME(pad)] = MixPadSettings::of(pad);
  return true;
}

bool Compositor::sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) {
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_CAPS) needs_caps_ = true;
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_SEGMENT) earliest_time_ = 0;
  return Aggregator::sink_event(pad, std::move(event));
}

bool Compositor::src_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  Point pointer;
  if (type == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates(event.get(), &pointer.x, &pointer.y)) {
    return send_pointer(event.get(), pointer);
  }
  if (type == GST_EVENT_QOS) note_lateness(event.get());
  return parent_class().src_event(base(), event.release()) != FALSE;
}

/// Each input under the pointer gets the event, in its own pixels.
bool Compositor::send_pointer(GstEvent* event, Point pointer) {
  std::vector<std::pair<Owned<GstPad>, Point>> hits;
  std::unique_lock lock(shared_mutex_);
  for (const auto& [pad, place, size] : targets_) {
    const Point own{(pointer.x - place.x) * size.width / place.width,
                    (pointer.y - place.y) * size.height / place.height};
    if (own.x >= 0 && own.x < size.width && own.y >= 0 && own.y < size.height) {
      hits.emplace_back(GST_PAD(gst_object_ref(pad.get())), own);
    }
  }
  lock.unlock();
  for (const auto& [pad, own] : hits) {
    GstEvent* moved = gst_event_copy(event);
    gst_navigation_event_set_coordinates(moved, own.x, own.y);
    gst_pad_push_event(pad.get(), moved);
  }
  return true;
}

/// Where inputs are not live, the mix skips ahead by more than it is late, so as to catch up.
void Compositor::note_lateness(GstEvent* qos) {
  GstClockTimeDiff lateness = 0;
  GstClockTime time = 0;
  gst_event_parse_qos(qos, nullptr, nullptr, &lateness, &time);
  if (!GST_CLOCK_TIME_IS_VALID(time) || lateness <= 0) {
    earliest_time_ = 0;
    return;
  }
  const bool is_live = GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base()));
  earliest_time_ = time + lateness + (is_live ? 0 : lateness + period_);
}

bool Compositor::src_query(GstQuery* query) {
  GstFormat format = GST_FORMAT_UNDEFINED;
  if (GST_QUERY_TYPE(query) == GST_QUERY_POSITION) {
    gst_query_parse_position(query, &format, nullptr);
    if (format != GST_FORMAT_TIME) return false;
    const GstSegment segment = output_segment();
    gst_query_set_position(
        query, format, static_cast<gint64>(gst_segment_to_stream_time(&segment, format, segment.position)));
    return true;
  }
  if (GST_QUERY_TYPE(query) != GST_QUERY_DURATION) return parent_class().src_query(base(), query) != FALSE;
  gst_query_parse_duration(query, &format, nullptr);
  const std::optional<gint64> duration = longest_duration(SinkPads(element()), format);
  if (duration) gst_query_set_duration(query, format, *duration);
  return duration.has_value();
}

/// An application may call this only from the samples-selected signal, and so on the aggregating thread.
GstSample* Compositor::peek_sample(GstAggregatorPad* pad) {
  for (SinkPad* sink : SinkPads(element())) {
    const QueuedBuffer* frame = sink->pad == pad ? MixInput::of(*sink).picture() : nullptr;
    if (frame == nullptr) continue;
    const Owned<GstCaps> caps(gst_video_info_to_caps(&frame->info.video));
    return gst_sample_new(frame->buffer.get(), caps.get(), &pad->segment, nullptr);
  }
  return nullptr;
}

GstSegment Compositor::output_segment() const {
  const ObjectLock lock(base());
  return GST_AGGREGATOR_PAD(base()->srcpad)->segment;
}

bool Compositor::start_mixing() {
  if (const std::size_t count = SinkPads(element()).size(); count > kMaxInputs) {
    return succeeded(too_many_inputs(count), ErrorKind::settings);
  }
  watch_decoders_beside(element());
  gst_aggregator_set_force_live(base(), op()->forces_live);
  return start();
}

GstFlowReturn Compositor::flush() {
  clock_.restart();
  earliest_time_ = 0;
  return GST_FLOW_OK;
}

bool Compositor::renegotiate() {
  needs_caps_ = true;
  return forget_negotiation();
}

Status Compositor::prepare(const SharedSettings& next, GstCaps* caps) {
  HIPCV_TRY(Aggregator::prepare(next, caps));
  const auto& wanted = next->as<MixSettings>();
  if (!wanted.can_use_kernels_of(*op())) processors_.clear();
  if (wanted.layout != op()->layout) needs_caps_ = true;
  gst_aggregator_set_ignore_inactive_pads(base(), wanted.ignores_inactive_pads);
  return {};
}

void Compositor::reset() {
  processors_.clear();
  clock_.reset();
  caps_.reset();
  needs_caps_ = true;
  earliest_time_ = frames_made_ = frames_dropped_ = 0;
  has_staggered_detectors_ = false;
  Aggregator::reset();
  const std::scoped_lock lock(shared_mutex_);
  targets_.clear();
}

}  // namespace hipcv::gst
