#include "gst/elements/layout/compositor.hpp"

#include <gst/video/navigation.h>

#include "gst/base/caps/refusals.hpp"
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/detection_history.hpp"
#include "gst/elements/layout/mix_caps.hpp"

namespace hipcv::gst {
namespace {

struct MixProcessor final : ProcessorWith<const mix::Scene&> {
  mix::Scene scene;
  std::vector<std::size_t> frame_indices;  ///< Which of the job's inputs each input of the scene shows

  Status run(std::span<const Frame> in, const Frame& out) override {
    for (std::size_t i = 0; i < scene.inputs.size(); ++i) scene.inputs[i].frame = in[frame_indices[i]];
    return kernel->run({}, out, scene);
  }
};

/// The inputs of a job. Pixels that several pads show are listed once, and so are mapped or uploaded once.
class JobInputs {
 public:
  std::span<const PadBuffer> buffers() const { return buffers_; }

  /// Returns the frame's index. For a null frame, that is of an input with no buffer.
  std::size_t add(const QueuedBuffer* frame) {
    if (frame == nullptr) return 0;
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      if (frames_[i]->shares_pixels_with(*frame)) return i + 1;
    }
    frames_.push_back(frame);
    buffers_.push_back(frame->pad_buffer());
    return frames_.size();
  }

 private:
  /// A job's first input is the frame that its output continues. A mix has none, so this stands in its place.
  static PadBuffer no_frame() {
    static const CapsInfo info = [] {
      CapsInfo gray;
      gst_video_info_set_format(&gray.video, GST_VIDEO_FORMAT_GRAY8, 1, 1);
      return gray;
    }();
    return {nullptr, &info};
  }

  std::vector<const QueuedBuffer*> frames_;
  std::vector<PadBuffer> buffers_{no_frame()};
};

GQuark linked_quark() {
  static const GQuark quark = g_quark_from_static_string("hipcv-was-linked");
  return quark;
}

std::vector<MixPad> mix_pads_of(const SinkPads& sinks) {
  std::vector<MixPad> pads;
  for (SinkPad* sink : sinks) pads.push_back({sink, &MixInput::of(*sink), MixPadSettings::of(sink->pad)});
  return pads;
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

GstClockTime Compositor::next_time() {
  const std::optional<OutputTime> time = clock_.next(output_segment());
  return time ? time->start : 0;
}

GstFlowReturn Compositor::aggregate(const SinkPads& sinks, bool timeout) {
  const GstSegment segment = output_segment();
  if (segment.rate < 0 && !GST_CLOCK_TIME_IS_VALID(segment.stop)) {
    return flow_of(fail("a seek that plays backwards needs a stop time"), ErrorKind::stream);
  }
  std::optional<OutputTime> time = clock_.next(segment);
  if (!time) return GST_FLOW_EOS;
  if (!adopt_settings_at(sinks, gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time->pts)))
    return GST_FLOW_ERROR;
  if (const GstFlowReturn flow = update_caps(sinks); flow != GST_FLOW_OK) return flow;
  time = clock_.next(segment);  // The rate may have changed.
  if (!time) return GST_FLOW_EOS;
  if (const GstFlowReturn flow = choose_frames(sinks, *time, timeout); flow != GST_FLOW_OK) return flow;

  clock_.advance();
  const GstFlowReturn flow = caps_ && !is_too_late(*time) ? push_frame(sinks, *time) : GST_FLOW_OK;
  const ObjectLock lock(base());
  GST_AGGREGATOR_PAD(base()->srcpad)->segment.position = time->pts + (segment.rate > 0 ? time->duration : 0);
  return flow;
}

bool Compositor::adopt_settings_at(const SinkPads& sinks, GstClockTime stream_time) {
  if (GST_CLOCK_TIME_IS_VALID(stream_time)) {
    gst_object_sync_values(GST_OBJECT(element()), stream_time);
    for (const SinkPad* sink : sinks) gst_object_sync_values(GST_OBJECT(sink->pad), stream_time);
  }
  // The settings suit any input, so these caps only say that the stream has begun.
  return adopt_settings(GST_PAD_TEMPLATE_CAPS(GST_PAD_PAD_TEMPLATE(base()->srcpad)));
}

/// Until an input has caps, there is no output unless force-live asks for one.
GstFlowReturn Compositor::update_caps(const SinkPads& sinks) {
  const bool has_input =
      std::ranges::any_of(sinks, [](const SinkPad* sink) { return sink->caps != nullptr; });
  if (!caps_ && !has_input && !gst_aggregator_get_force_live(base())) return GST_FLOW_OK;
  const bool has_other_pads = std::exchange(pads_in_caps_, sinks.size()) != sinks.size();
  if (needs_caps_.exchange(false) || has_other_pads || !caps_) {
    Result<Owned<GstCaps>> caps = choose_mix_caps(base()->srcpad, mix_pads_of(sinks), *op(), caps_.get());
    const Result<CapsInfo> info = caps ? parse_video_caps(caps->get()) : caps.error();
    if (info) {
      caps_ = std::move(*caps);
      out_ = *info;
      clock_.set_rate(out_.video.fps_n, out_.video.fps_d);
      period_ = clock_.period();
      gst_aggregator_set_latency(base(), period_, period_);
    } else if (caps_ && caps_for_downstream(caps_.get())) {
      warn_once(info.error().message + ". The output keeps its size");
    } else {
      return refuse_output(info.error());
    }
  }
  return negotiate_output(caps_.get(), out_);
}

/// The output ends when all inputs have, unless every one of them repeats its last frame.
GstFlowReturn Compositor::choose_frames(const SinkPads& sinks, const OutputTime& time, bool timeout) {
  const std::shared_ptr<const MixSettings> settings = op();
  const bool ignores_inactive =
      settings->ignores_inactive_pads && GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base()));
  bool is_waiting = false;
  bool goes_on = gst_aggregator_get_force_live(base()) != FALSE;
  bool has_ended = false;
  for (const MixPad& pad : mix_pads_of(sinks)) {
    const GstClockTime own_limit = pad.settings->max_repeat;
    const MixInput::Supply supply = pad.input->advance(
        time, *pad.settings, GST_CLOCK_TIME_IS_VALID(own_limit) ? own_limit : settings->max_repeat);
    if (supply == MixInput::Supply::waiting && ignores_inactive && !pad.input->has_had_a_frame()) continue;
    is_waiting = is_waiting || supply == MixInput::Supply::waiting;
    goes_on = goes_on || supply != MixInput::Supply::ended;
    has_ended = has_ended || !pad.settings->repeat_after_eos || pad.input->has_left();
  }
  if (is_waiting && !timeout) return GST_AGGREGATOR_FLOW_NEED_DATA;
  return has_ended && !goes_on ? GST_FLOW_EOS : GST_FLOW_OK;
}

bool Compositor::is_too_late(const OutputTime& time) {
  const GstClockTime earliest = earliest_time_;
  if (time.start >= earliest) return false;
  const GstSegment segment = output_segment();
  GstMessage* message = gst_message_new_qos(
      GST_OBJECT(element()), GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base())), time.start,
      gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time.pts), time.pts, time.duration);
  gst_message_set_qos_values(message, GST_CLOCK_DIFF(time.start, earliest), 1, GST_FORMAT_PERCENT_MAX);
  gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, frames_made_, ++frames_dropped_);
  gst_element_post_message(element(), message);
  return true;
}

GstFlowReturn Compositor::push_frame(const SinkPads& sinks, const OutputTime& time) {
  gst_aggregator_selected_samples(base(), time.pts, GST_CLOCK_TIME_NONE, time.duration, nullptr);
  std::vector<MixPad> pads = mix_pads_of(sinks);
  place_pads(pads, *op(), out_.layout);
  std::ranges::stable_sort(pads, {}, [](const MixPad& pad) { return pad.settings->zorder; });
  Owned<GstBuffer> output;
  if (const GstFlowReturn flow = draw(pads, time, output); flow != GST_FLOW_OK) return flow;
  add_detections(pads, output.get());
  output->pts = time.pts;
  output->duration = time.duration;
  ++frames_made_;

  std::vector<Target> targets;
  for (const MixPad& pad : pads) {
    const QueuedBuffer* picture = pad.input->picture();
    if (picture == nullptr || pad.place.empty()) continue;
    targets.push_back(
        {Owned<GstPad>(GST_PAD(gst_object_ref(pad.sink->pad))), pad.place, picture->info.layout.size()});
  }
  std::unique_lock lock(shared_mutex_);
  targets_.swap(targets);
  lock.unlock();
  return finish(std::move(output));
}

mix::Input Compositor::input_for(const MixPad& pad, const OutputTime& time) {
  const MixPadSettings& own = *pad.settings;
  const Rect& place = pad.place;
  mix::Input input{.id = pad.sink->index,
                   .will_repeat = pad.input->will_repeat(time),
                   .premultiplied = own.premultiplied,
                   .place = place,
                   .alpha = own.alpha,
                   .blending = own.blending,
                   .corner_radius = own.corner_radius,
                   .border_width = own.border_width,
                   .border_color = own.border_color};
  if (const QueuedBuffer* picture = pad.input->picture()) {
    input.layout = picture->info.layout_of(picture->buffer.get());
    input.serial = picture->serial;
  }
  if (input.layout.interlaced) {
    warn_once(fail(GST_PAD_NAME(pad.sink->pad),
                   " is interlaced, and its fields are mixed as one picture. Put "
                   "hipcvdeinterlace before this element")
                  .message);
  }
  if (own.border_width > 0) {
    const std::string warning = warning_of_invisible_colors({{"border-color", own.border_color}});
    if (!warning.empty()) warn_once(warning);
  }
  if (own.label.empty()) return input;

  // Outside a grid the size of a tag does not follow its picture's, which may change with every frame.
  const std::shared_ptr<const MixSettings> settings = op();
  const int pixels =
      std::max(std::min(out_.layout.height / 40, settings->is_grid() ? place.height / 12 : G_MAXINT), 10);
  const std::shared_ptr<const boxes::Bitmap> tag =
      pad.input->name_tag(own.label, settings->font, pixels, out_.layout.size());
  if (!tag) {
    warn_once("labels are not drawn: this build has no Pango");
    return input;
  }
  const int radius = std::min(own.corner_radius, std::min(place.width, place.height) / 2);
  const int inset = own.border_width + std::max(radius * 3 / 10, pixels / 3);
  input.caption = {tag,
                   (place.x + inset) & ~1,
                   (place.bottom() - inset - tag->size.height) & ~1,
                   {0xffffffff},
                   {0x99000000}};
  return input;
}

GstFlowReturn Compositor::draw(std::span<const MixPad> pads, const OutputTime& time,
                               Owned<GstBuffer>& output) {
  const std::shared_ptr<const MixSettings> settings = op();
  const bool is_checker = settings->background == MixSettings::Background::checker;
  mix::Scene scene{is_checker ? mix::Background::checker : mix::Background::color,
                   settings->fill(),
                   {},
                   settings->tone_mapping,
                   settings->dither};
  JobInputs frames;
  std::vector<std::size_t> frame_indices;
  for (const MixPad& pad : pads) {
    if (pad.place.empty()) continue;
    scene.inputs.push_back(input_for(pad, time));
    frame_indices.push_back(frames.add(pad.input->picture()));
  }
  if (!path().choose_backend(*settings, frames.buffers())) return GST_FLOW_ERROR;

  gpu::Stream* stream = path().stream();
  Result<Processor*> processor = processors_.find(stream, {&out_.layout, 1});
  if (*processor == nullptr) {
    processor = processors_.add(stream, {&out_.layout, 1},
                                make_processor<MixProcessor>(mix::plan(
                                    out_.layout, {.stream = stream, .threads = settings->threads})));
  }
  if (!processor) return flow_of(processor.error(), ErrorKind::resource);
  auto& mixing = static_cast<MixProcessor&>(**processor);
  mixing.scene = std::move(scene);
  mixing.frame_indices = std::move(frame_indices);
  const GstFlowReturn flow = path().acquire(output);
  return flow != GST_FLOW_OK ? flow : path().run({mixing, frames.buffers(), {output.get(), &out_}, true});
}

/// The output counts as skipped if every detector has skipped its input. If only some have, redaction cannot
/// tell which frames to check, and is told so.
void Compositor::add_detections(std::span<const MixPad> pads, GstBuffer* output) {
  const auto any_has = [&](MixInput::Detector state) {
    return std::ranges::any_of(
        pads, [&](const MixPad& pad) { return !pad.place.empty() && pad.input->detector() == state; });
  };
  const bool is_examined = any_has(MixInput::Detector::examined);
  const bool is_skipped = any_has(MixInput::Detector::skipped);
  if (is_skipped && !is_examined) mark_skipped(output);
  has_staggered_detectors_ = has_staggered_detectors_ || (is_skipped && is_examined);

  Detections all;
  bool has_record = false;
  for (const MixPad& pad : pads) {
    pad.input->add_detections(pad.place, output, out_.layout.size(), all);
    has_record = has_record || pad.input->has_had_detections();
  }
  if (has_staggered_detectors_ && is_required_downstream(base()->srcpad, output)) {
    all.add_warning(
        "the detectors before hipcvmix skip different frames, so it cannot be told which frames may show "
        "what "
        "should be hidden. Redact each input before the mix, or detect after it");
  }
  if (has_record) record_detections(all, output, out_.layout.size());
}

}  // namespace hipcv::gst
