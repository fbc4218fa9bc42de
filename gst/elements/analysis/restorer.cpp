#include "gst/elements/analysis/restorer.hpp"

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/detections/analytics.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/base/memory/mapped_video.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

/// For formats that are not ours.
Status copy_any_format(GstBuffer* from, GstBuffer* to, const GstVideoInfo& video) {
  MappedVideo source(from, video, GST_MAP_READ);
  if (!source) return fail("a frame's memory could not be mapped");
  MappedVideo target(to, video, GST_MAP_WRITE);
  const bool copied = target && gst_video_frame_copy(&target.frame(), &source.frame()) != FALSE;
  return copied ? Status() : fail("a frame could not be copied");
}

}  // namespace

std::vector<PadDescription> Restorer::pads(const Settings& /*defaults*/) {
  return pads_with(Owned<GstCaps>(gst_caps_new_any()), any_video_caps());
}

void Restorer::init_class(GstBaseTransformClass* klass) {
  Transform::init_class(klass);
  klass->generate_output = Callback<&Restorer::generate, GST_FLOW_ERROR>::call;
  klass->submit_input_buffer = [](GstBaseTransform* base, gboolean /*is_discont*/, GstBuffer* input) {
    base->queued_buf = input;  // With none of GstBaseTransform's negotiation
    return GST_FLOW_OK;
  };
}

void Restorer::reset() {
  stashed_caps_.reset();
  has_sent_caps_ = false;
  pools_.reset();
}

/// What must follow the caps waits for the first frame. The sink pad keeps it meanwhile.
bool Restorer::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_CAPS) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event.get(), &caps);
    const bool is_video = gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
    input_size_ = is_video ? std::optional(frame_size_in(caps)) : std::nullopt;
  }
  const bool is_sticky = (gst_event_type_get_flags(type) & GST_EVENT_TYPE_STICKY) != 0;
  const bool follows_caps = type == GST_EVENT_GAP || (is_sticky && type != GST_EVENT_STREAM_START);
  if (type == GST_EVENT_EOS && !has_sent_caps_) {
    send_waiting_events();
  } else if (type == GST_EVENT_CAPS || (follows_caps && !has_sent_caps_)) {
    return true;
  }
  return Transform::sink_event(std::move(event));
}

void Restorer::send_waiting_events() {
  const auto send = [](GstPad* /*pad*/, GstEvent** event, gpointer base) -> gboolean {
    const GstEventType type = GST_EVENT_TYPE(*event);
    if (type != GST_EVENT_STREAM_START && type != GST_EVENT_CAPS) {
      parent_class().sink_event(GST_BASE_TRANSFORM(base), gst_event_ref(*event));
    }
    return TRUE;
  };
  gst_pad_sticky_events_foreach(base()->sinkpad, send, base());
}

/// The two pads' caps and buffers have nothing to do with each other.
bool Restorer::query(GstPadDirection direction, GstQuery* query) {
  GstPad* pad = direction == GST_PAD_SINK ? base()->sinkpad : base()->srcpad;
  switch (GST_QUERY_TYPE(query)) {
    case GST_QUERY_ALLOCATION:
      gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
      return true;
    case GST_QUERY_CAPS:
    case GST_QUERY_ACCEPT_CAPS: return gst_pad_query_default(pad, GST_OBJECT(base()), query) != FALSE;
    default: return Transform::query(direction, query);
  }
}

Result<PointMap> Restorer::way_back(GstBuffer* travelled, const Stash* stash) const {
  std::optional<Geometry> geometry = geometry_of(travelled);
  if (!geometry) geometry = tensor_geometry_of(travelled);
  if (!geometry && gst_buffer_get_custom_meta(travelled, kBatchMeta) != nullptr) {
    return fail(stash != nullptr ? "hipcvtensor with roi-label" : "hipcvbatch",
                " makes batches, and one batch cannot be turned back into one frame. Put that element on a "
                "branch of a tee, and map its results back by the slots of HipCvBatchMeta");
  }
  if (stash == nullptr) {
    return fail(
        "a frame has no stash. Either there is no hipcvstash upstream, or an element between the two makes "
        "new buffers without their metas, as encoders, muxers and compositors do");
  }
  if (!geometry || geometry->stash != stash->serial) {
    return fail(
        "an element after hipcvstash has moved the picture without keeping its HipCvGeometryMeta, so boxes "
        "cannot be mapped back. hipcvremap, videocrop, videoflip and videoscale's borders can do that; "
        "hipcvcrop, hipcvflip and hipcvresize keep it");
  }
  if (input_size_ && *input_size_ != geometry->size) {
    return fail("the frame is ", input_size_->width, "x", input_size_->height,
                ", but its HipCvGeometryMeta is for ", geometry->size.width, "x", geometry->size.height,
                ": an element after hipcvstash has changed the size without saying how");
  }
  return PointMap{geometry->to_source, geometry->size, geometry->source};
}

GstFlowReturn Restorer::announce(GstCaps* stashed) {
  GstPad* source = base()->srcpad;
  if (!gst_pad_check_reconfigure(source) && stashed_caps_ &&
      gst_caps_is_equal(stashed_caps_.get(), stashed)) {
    return GST_FLOW_OK;
  }
  stashed_caps_.reset();
  const Owned<GstCaps> caps(gst_caps_copy(stashed));
  const auto is_taken = [&] {
    return !gst_pad_is_linked(source) || gst_pad_peer_query_accept_caps(source, caps.get());
  };
  const ForeignKind* memory = foreign_kind_in(gst_caps_get_features(stashed, 0));
  needs_system_memory_ = !is_taken() || (memory != nullptr && !peer_asks_for(source, *memory));
  if (needs_system_memory_) gst_caps_set_features(caps.get(), 0, nullptr);
  if (needs_system_memory_ && !is_taken()) {
    if (GST_PAD_IS_FLUSHING(source)) return GST_FLOW_FLUSHING;
    succeeded(explain_refused_output(source, caps.get()), Fault::stream);
    return GST_FLOW_NOT_NEGOTIATED;
  }
  const Result<Port> ours = video_port(caps.get());
  port_ = ours ? *ours : Port();
  if (!ours) gst_video_info_from_caps(&port_.video, caps.get());

  const Owned<GstCaps> current(gst_pad_get_current_caps(source));
  if (!current || !gst_caps_is_equal(current.get(), caps.get())) {
    gst_pad_push_event(source, gst_event_new_caps(caps.get()));
  }
  if (!std::exchange(has_sent_caps_, true)) send_waiting_events();
  pools_.ask_downstream(source, caps.get(), port_);
  stashed_caps_.reset(gst_caps_ref(stashed));
  return GST_FLOW_OK;
}

GstFlowReturn Restorer::copy_for_downstream(Owned<GstBuffer>& frame) {
  const Owned<GstBuffer> original = std::move(frame);
  if (const GstFlowReturn flow = pools_.acquire(*this, nullptr, nullptr, frame); flow != GST_FLOW_OK) {
    return flow;
  }
  copy_timing(original.get(), frame.get());
  carry_metas(original.get(), frame.get(), {port_, port_, std::nullopt});
  return flow_of(port_.layout.width != 0 ? copy_pixels(original.get(), frame.get(), port_)
                                         : copy_any_format(original.get(), frame.get(), port_.video),
                 Fault::stream);
}

GstFlowReturn Restorer::generate(GstBuffer** output) {
  *output = nullptr;
  const Owned<GstBuffer> travelled(std::exchange(base()->queued_buf, nullptr));
  if (!travelled) return GST_FLOW_OK;
  const std::shared_ptr<Stash> stash = stash_of(travelled.get());
  if (is_empty_gap(travelled.get()) && !stash) return GST_FLOW_OK;
  const bool is_gap = stash && is_empty_gap(stash->frame.get());  // Elements pass those on as they are
  const Result<PointMap> back = is_gap ? PointMap() : way_back(travelled.get(), stash.get());
  if (!back) return flow_of(back.error(), Fault::stream);
  if (was_redacted_since_stash(travelled.get())) {
    warn_once(
        "part of a frame was hidden after hipcvstash, but this element gives back the frame as it was "
        "before that. Hide it after hipcvrestore");
  }
  if (const std::string reason = analytics::why_unreadable(travelled.get()); !reason.empty()) {
    warn_once(reason);
  }
  if (const GstFlowReturn flow = announce(stash->caps.get()); flow != GST_FLOW_OK) return flow;

  // If nobody else has the stash, the frame itself goes on, and can be drawn on in place.
  const bool is_ours = stash.use_count() == 2 && gst_buffer_is_writable(travelled.get()) &&
                       gst_buffer_is_writable(stash->frame.get());
  Owned<GstBuffer> frame = is_ours ? std::move(stash->frame) : borrow_frame(stash->frame.get());
  const bool is_readable = port_.memory != nullptr || pools_.downstream_reads_video_meta() ||
                           has_default_layout(frame.get(), port_);
  if (!is_gap && (needs_system_memory_ || !is_readable)) {
    if (const GstFlowReturn flow = copy_for_downstream(frame); flow != GST_FLOW_OK) return flow;
  }
  frame->pts = travelled->pts;
  frame->dts = travelled->dts;
  frame->duration = travelled->duration;
  if (GST_BUFFER_IS_DISCONT(travelled.get())) GST_BUFFER_FLAG_SET(frame.get(), GST_BUFFER_FLAG_DISCONT);
  if (!is_gap) static_cast<const Restoring&>(*settings()).bring_back(travelled.get(), frame.get(), *back);
  *output = frame.release();
  return GST_FLOW_OK;
}

}  // namespace hipcv::gst
