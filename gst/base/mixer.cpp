#include "gst/base/mixer.hpp"

#include <algorithm>

#include "gst/base/detections/detection_history.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/exec/unpacking.hpp"
#include "gst/base/memory/borrow.hpp"

namespace hipcv::gst {

Mixer::Mixer(Parts parts) : Aggregator(std::move(parts)), templates_(op()->sink_templates()) {
  for (int i = 0; i < std::ssize(templates_) && !templates_[i].is_optional; ++i) {
    GstAggregatorPad* pad =
        make_pad(gst_element_get_pad_template(element(), templates_[i].name), templates_[i].name, i);
    if (i == 0) main_pad_ = pad;
    gst_element_add_pad(element(), GST_PAD(pad));
  }
}

Properties Mixer::properties() {
  return Properties{flag("repeat-after-eos", &MixOperator::repeat_after_eos,
                         "Keep using the second input's last frame after that input ends")} +
         Aggregator::properties();
}

std::vector<PadDescription> Mixer::pads(const MixOperator& defaults) {
  std::vector<PadDescription> pads;
  for (const auto& [name, formats, is_optional] : defaults.sink_templates()) {
    pads.push_back({name, GST_PAD_SINK,
                    is_optional ? with_foreign_memories(video_caps(formats)) : pad_caps(formats),
                    is_optional ? GST_PAD_REQUEST : GST_PAD_ALWAYS, GST_TYPE_AGGREGATOR_PAD});
  }
  pads.push_back({"src", GST_PAD_SRC, pad_caps(defaults.sink_templates()[0].formats), GST_PAD_ALWAYS,
                  GST_TYPE_AGGREGATOR_PAD});
  return pads;
}

GstAggregatorPad* Mixer::request_pad(GstPadTemplate* pad_template, const char* /*name*/) {
  const char* name = templates_.back().name;
  if (Owned<GstPad>(gst_element_get_static_pad(element(), name))) return nullptr;
  return make_pad(pad_template, name, static_cast<int>(templates_.size()) - 1);
}

bool Mixer::sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) {
  if (pad == main_pad_ && GST_EVENT_TYPE(event.get()) == GST_EVENT_SEGMENT) {
    const GstSegment* segment = nullptr;
    gst_event_parse_segment(event.get(), &segment);
    gst_aggregator_update_segment(base(), segment);
  }
  return Aggregator::sink_event(pad, std::move(event));
}

/// The first input's caps are the output's.
bool Mixer::sink_query(GstAggregatorPad* pad, GstQuery* query) {
  if (pad != main_pad_ || GST_QUERY_TYPE(query) != GST_QUERY_CAPS) return Aggregator::sink_query(pad, query);
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  const Owned<GstCaps> all(gst_pad_get_pad_template_caps(GST_PAD(pad)));
  Owned<GstCaps> wanted = only_in(nullptr, all.get());
  for (const ForeignKind& kind : foreign_kinds()) {
    if (peer_asks_for(base()->srcpad, kind)) {
      gst_caps_append(wanted.get(), only_in(&kind, all.get()).release());
    }
  }
  if (filter != nullptr) wanted = intersect_caps(filter, wanted.get());
  Owned<GstCaps> answer(gst_pad_peer_query_caps(base()->srcpad, wanted.get()));
  gst_query_set_caps_result(query, with_direct_formats_first(std::move(answer), templates_[0].formats).get());
  return true;
}

guint Mixer::buffers_kept(const SinkPad& sink) const {
  return Aggregator::buffers_kept(sink) + (sink.pad == main_pad_ ? path().pools().downstream_holds() : 0);
}

Status Mixer::prepare(const SharedSettings& next, GstCaps* caps) {
  HIPCV_TRY(Aggregator::prepare(next, caps));
  if (!next->as<KernelSettings>().can_use_kernels_of(*op())) processors_.clear();
  return {};
}

void Mixer::reset() {
  processors_.clear();
  has_mixed_ = false;
  Aggregator::reset();
}

GstClockTime Mixer::next_time() {
  const SinkPads sinks(element());
  if (sinks[0].has_ended()) return 0;
  const QueuedBuffer first = sinks[0].peek();
  return first.buffer && !GST_CLOCK_TIME_IS_VALID(first.start) ? 0 : first.start;
}

/// Sets `sink.held` to the pad's frame at `time`, or returns false if that depends on frames still to come. A
/// frame stays in the pad's queue while it is shown, so that nothing waits for the one after it.
bool Mixer::catch_up(SinkPad& sink, GstClockTime time, bool timeout) const {
  QueuedBuffer& held = sink.held;
  const auto is_known = [](GstClockTime moment) { return GST_CLOCK_TIME_IS_VALID(moment); };
  const GstClockTime now = is_known(time) ? time + kTolerance : time;
  while (true) {
    QueuedBuffer next = sink.peek();
    if (!next.buffer) break;
    const bool is_timed = is_known(now) && is_known(next.start);
    if (is_timed && next.start > now) return true;
    sink.hold(std::move(next));
    if (is_timed && is_known(held.end) && held.end > now) return true;
    sink.drop();
    if (!is_timed) return true;  // Frames with no times are paired in order
  }
  if (!sink.has_ended()) return timeout;
  const bool stays = op()->repeat_after_eos || templates_[sink.index].is_optional || !is_known(held.end);
  if (!stays) held = {};
  return true;
}

GstFlowReturn Mixer::aggregate(const SinkPads& sinks, bool timeout) {
  QueuedBuffer first = sinks[0].peek();
  if (!first.buffer) return sinks[0].has_ended() ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;
  for (std::size_t i = 1; i < sinks.size(); ++i) {
    if (!catch_up(sinks[i], first.start, timeout)) return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  sinks[0].drop();
  if (!sinks[0].caps) return GST_FLOW_OK;  // A gap has come before any caps
  if (!adopt_settings(sinks[0], first.buffer.get())) return GST_FLOW_ERROR;
  const GstFlowReturn flow = negotiate_output(sinks[0].caps.get(), first.info);
  if (flow != GST_FLOW_OK) return flow;
  if (!first.has_picture()) return finish_gap(first.buffer->pts, first.buffer->duration);
  return mix(sinks, std::move(first));
}

Result<Processor*> Mixer::processor_for(std::span<const PadBuffer> inputs) {
  std::vector<Layout> layouts;
  for (const PadBuffer& input : inputs) {
    if (input.buffer == nullptr) return nullptr;
    layouts.push_back(input.info->layout_of(input.buffer));
  }
  gpu::Stream* stream = path().stream();
  if (Processor* known = processors_.find(stream, layouts)) return known;
  if (const Status fit = op()->check_sizes(layouts); !fit) {
    if (!has_mixed_) return fit.error();
    warn_once(fit.error().message + ". One is stretched to fit the other");
  }
  has_mixed_ = true;
  const Executor executor{.stream = stream, .threads = op()->threads};
  std::vector<Layout> planewise(layouts.size());
  std::ranges::transform(layouts, planewise.begin(), unpacked);
  return processors_.add(stream, layouts,
                         with_unpacking(op()->plan(planewise, executor), layouts, layouts[0], executor));
}

/// Adds the second input's detections to the output, except those that the first input has too.
void Mixer::merge_detections(const SinkPads& sinks, QueuedBuffer& output) const {
  const QueuedBuffer& second = sinks[1].held;
  const std::string own_loss = find_lost_detections(GST_PAD(main_pad_), output.buffer.get(), output.start);
  if (!second.has_picture()) return;
  const std::string loss = find_lost_detections(GST_PAD(sinks[1].pad), second.buffer.get(), second.start);
  if (loss.empty() && !has_record_of_detections(second.buffer.get())) return;

  if (!gst_buffer_is_writable(output.buffer.get())) output.buffer = borrow_frame(output.buffer.get());
  const Size size = output.info.layout.size();
  Detections all = detections_of(output.buffer.get(), size);
  all.add_warning(own_loss);
  const Size from = second.info.layout.size();
  if (const std::optional<Rect> place = op()->placement(size, from)) {
    add_moved_detections(second.buffer.get(), output.buffer.get(),
                         {Matrix3::placing(from, *place), from, size}, all);
    all.add_warning(loss);
  }
  record_detections(all, output.buffer.get(), size);
}

GstFlowReturn Mixer::mix(const SinkPads& sinks, QueuedBuffer first) {
  std::vector<PadBuffer> inputs{first.pad_buffer()};
  for (std::size_t i = 1; i < sinks.size(); ++i) inputs.push_back(sinks[i].held.pad_buffer());
  const std::shared_ptr<const MixOperator> settings = op();
  if (!path().choose_backend(*settings, inputs)) return GST_FLOW_ERROR;
  const Result<Processor*> processor = processor_for(inputs);
  if (!processor) return flow_of(processor.error(), ErrorKind::stream);

  const Layout& layout = first.info.layout;
  const std::optional<Rect> place = settings->placement(layout.size(), sinks[1].held.info.layout.size());
  const bool shows = place && !intersect(*place, layout.bounds()).empty();
  const FrameJob job{.processor = shows ? *processor : nullptr,
                     .settings = *settings,
                     .inputs = inputs,
                     .change = {first.info, first.info, std::nullopt},
                     .reads_output = true};
  if (const GstFlowReturn flow = path().process(job, first.buffer); flow != GST_FLOW_OK) return flow;
  merge_detections(sinks, first);
  return finish(std::move(first.buffer));
}

}  // namespace hipcv::gst
