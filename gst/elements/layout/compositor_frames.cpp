// How a Compositor makes each output frame.
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/detection_history.hpp"
#include "gst/elements/layout/compositor.hpp"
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

std::vector<MixPad> mix_pads_of(const SinkPads& sinks) {
  std::vector<MixPad> pads;
  for (SinkPad* sink : sinks) pads.push_back({sink, &MixInput::of(*sink), MixPadSettings::of(sink->pad)});
  return pads;
}

}  // namespace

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
  if (!adopt_settings_at(sinks, gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time->pts))) {
    return GST_FLOW_ERROR;
  }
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
  std::ranges::sort(pads, {},
                    [](const MixPad& pad) { return std::pair(pad.settings->zorder, pad.sink->index); });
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
                   " is interlaced, and its fields are mixed as one picture. "
                   "Put hipcvdeinterlace before this element")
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
        "what should be hidden. Redact each input before the mix, or detect after it");
  }
  if (has_record) record_detections(all, output, out_.layout.size());
}

}  // namespace hipcv::gst
