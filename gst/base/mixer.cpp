#include "gst/base/mixer.hpp"

#include <algorithm>

#include "gst/base/detections/detection_history.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

/// As the buffers of a frozen image do. Memory that two buffers hold cannot change.
bool have_one_picture(const Arrival& a, const Arrival& b) {
  if (a.buffer == b.buffer) return true;
  const auto only_memory = [](const Arrival& frame) {
    GstBuffer* buffer = frame.buffer.get();
    const bool is_plain =
        buffer != nullptr && gst_buffer_n_memory(buffer) == 1 && has_default_layout(buffer, frame.port);
    return is_plain ? gst_buffer_peek_memory(buffer, 0) : nullptr;
  };
  return only_memory(a) != nullptr && only_memory(a) == only_memory(b) && a.port.layout == b.port.layout;
}

}  // namespace

Mixer::Mixer(Parts parts) : Aggregator(std::move(parts)), inlets_(op()->inlets()) {
  for (int i = 0; i < std::ssize(inlets_) && !inlets_[i].is_optional; ++i) {
    GstAggregatorPad* pad =
        make_pad(gst_element_get_pad_template(element(), inlets_[i].name), inlets_[i].name, i);
    if (i == 0) lead_pad_ = pad;
    gst_element_add_pad(element(), GST_PAD(pad));
  }
}

Properties Mixer::properties() {
  return Properties{flag("repeat-after-eos", &JointOperator::repeat_after_eos,
                         "Go on using the second input's last frame when that input has ended")} +
         Aggregator::properties();
}

std::vector<PadDescription> Mixer::pads(const JointOperator& defaults) {
  std::vector<PadDescription> pads;
  for (const auto& [name, formats, is_optional] : defaults.inlets()) {
    pads.push_back({name, GST_PAD_SINK, pad_caps(formats), is_optional ? GST_PAD_REQUEST : GST_PAD_ALWAYS,
                    GST_TYPE_AGGREGATOR_PAD});
  }
  pads.push_back(
      {"src", GST_PAD_SRC, pad_caps(defaults.inlets()[0].formats), GST_PAD_ALWAYS, GST_TYPE_AGGREGATOR_PAD});
  return pads;
}

GstAggregatorPad* Mixer::request_pad(GstPadTemplate* pad_template, const char* /*name*/) {
  const char* name = inlets_.back().name;
  if (Owned<GstPad>(gst_element_get_static_pad(element(), name))) return nullptr;
  return make_pad(pad_template, name, static_cast<int>(inlets_.size()) - 1);
}

bool Mixer::sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) {
  if (pad == lead_pad_ && GST_EVENT_TYPE(event.get()) == GST_EVENT_SEGMENT) {
    const GstSegment* segment = nullptr;
    gst_event_parse_segment(event.get(), &segment);
    gst_aggregator_update_segment(base(), segment);
  }
  return Aggregator::sink_event(pad, std::move(event));
}

/// The first input's caps are the output's.
bool Mixer::sink_query(GstAggregatorPad* pad, GstQuery* query) {
  if (pad != lead_pad_ || GST_QUERY_TYPE(query) != GST_QUERY_CAPS) return Aggregator::sink_query(pad, query);
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  const Owned<GstCaps> all(gst_pad_get_pad_template_caps(GST_PAD(pad)));
  Owned<GstCaps> wanted = only_in(nullptr, all.get());
  for (const ForeignKind& kind : foreign_kinds()) {
    if (peer_asks_for(base()->srcpad, kind)) {
      gst_caps_append(wanted.get(), only_in(&kind, all.get()).release());
    }
  }
  if (filter != nullptr) {
    wanted.reset(gst_caps_intersect_full(filter, wanted.get(), GST_CAPS_INTERSECT_FIRST));
  }
  gst_query_set_caps_result(query,
                            Owned<GstCaps>(gst_pad_peer_query_caps(base()->srcpad, wanted.get())).get());
  return true;
}

guint Mixer::buffers_kept(const Feed& feed) const {
  return Aggregator::buffers_kept(feed) + (feed.pad == lead_pad_ ? pools().downstream_holds() : 0);
}

Status Mixer::prepare(const SharedSettings& next, GstCaps* caps) {
  HIPCV_TRY(Aggregator::prepare(next, caps));
  if (!static_cast<const KernelSettings&>(*next).can_use_kernels_of(*op())) kernel_.reset();
  return {};
}

void Mixer::reset() {
  kernel_.reset();
  has_mixed_ = false;
  Aggregator::reset();
}

GstClockTime Mixer::next_time() {
  const Feeds feeds(element());
  if (feeds[0].has_ended()) return 0;
  const Arrival lead = feeds[0].peek();
  return lead.buffer && !GST_CLOCK_TIME_IS_VALID(lead.start) ? 0 : lead.start;
}

/// Makes the feed hold what it shows at `time`. False if that cannot be known until more of it comes.
/// A frame stays in the pad's queue while it is shown, so that nothing waits for the one after it.
bool Mixer::catch_up(Feed& feed, GstClockTime time, bool timeout) const {
  Arrival& held = feed.held;
  const auto is_known = [](GstClockTime moment) { return GST_CLOCK_TIME_IS_VALID(moment); };
  const GstClockTime now = is_known(time) ? time + kTolerance : time;
  while (true) {
    Arrival next = feed.peek();
    if (!next.buffer) break;
    const bool is_timed = is_known(now) && is_known(next.start);
    if (is_timed && next.start > now) return true;
    if (have_one_picture(next, held)) next.serial = held.serial;
    held = std::move(next);
    if (is_timed && is_known(held.end) && held.end > now) return true;
    feed.drop();
    if (!is_timed) return true;  // Frames are then paired in order
  }
  if (!feed.has_ended()) return timeout;
  const bool stays = op()->repeat_after_eos || inlets_[feed.stream].is_optional || !is_known(held.end);
  if (!stays) held = {};
  return true;
}

GstFlowReturn Mixer::aggregate(const Feeds& feeds, bool timeout) {
  Arrival lead = feeds[0].peek();
  if (!lead.buffer) return feeds[0].has_ended() ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;
  for (std::size_t i = 1; i < feeds.size(); ++i) {
    if (!catch_up(feeds[i], lead.start, timeout)) return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  feeds[0].drop();
  if (!feeds[0].caps) return GST_FLOW_OK;  // A gap before any stream
  if (!adopt_settings(feeds[0], lead.buffer.get())) return GST_FLOW_ERROR;
  if (const GstFlowReturn flow = announce(feeds[0].caps.get(), lead.port); flow != GST_FLOW_OK) return flow;
  if (!lead.has_picture()) return finish_gap(lead.buffer->pts, lead.buffer->duration);
  return mix(feeds, std::move(lead));
}

Result<Kernel*> Mixer::kernel_for(std::span<const Operand> inputs, DeviceRunner* runner) {
  std::vector<Layout> layouts;
  for (const Operand& input : inputs) {
    if (input.buffer == nullptr) return nullptr;
    layouts.push_back(input.port->layout_of(input.buffer));
  }
  if (kernel_ && layouts == layouts_ && runner == runner_) return kernel_.get();
  if (const Status fit = op()->check_sizes(layouts); !fit) {
    if (!has_mixed_) return fit.error();
    warn_once(fit.error().message + ". One is stretched to fit the other");
  }
  has_mixed_ = true;
  Planned kernel = op()->plan(layouts, {.stream = stream_of(runner), .threads = op()->threads});
  HIPCV_TRY(kernel);
  kernel_ = std::move(*kernel);
  layouts_ = layouts;
  runner_ = runner;
  return kernel_.get();
}

/// The output has the first input's detections. Those of the second are added, unless they repeat one of
/// those.
void Mixer::merge_detections(const Feeds& feeds, Arrival& output) const {
  const Arrival& second = feeds[1].held;
  const std::string own_loss = find_lost_detections(GST_PAD(lead_pad_), output.buffer.get(), output.start);
  if (!second.has_picture()) return;
  const std::string loss = find_lost_detections(GST_PAD(feeds[1].pad), second.buffer.get(), second.start);
  if (loss.empty() && !has_record_of_detections(second.buffer.get())) return;

  if (!gst_buffer_is_writable(output.buffer.get())) output.buffer = borrow_frame(output.buffer.get());
  const Size size = output.port.layout.size();
  Detections all = detections_of(output.buffer.get(), size);
  all.add_warning(own_loss);
  const Size from = second.port.layout.size();
  if (const std::optional<Rect> place = op()->placement(size, from)) {
    add_moved_detections(second.buffer.get(), output.buffer.get(),
                         {Matrix3::placing(from, *place), from, size}, all);
    all.add_warning(loss);
  }
  record_detections(all, output.buffer.get(), size);
}

GstFlowReturn Mixer::mix(const Feeds& feeds, Arrival lead) {
  std::vector<Operand> inputs{lead.operand()};
  for (std::size_t i = 1; i < feeds.size(); ++i) inputs.push_back(feeds[i].held.operand());
  const std::optional<DeviceRunner*> runner = choose_runner(inputs);
  if (!runner) return GST_FLOW_ERROR;
  const Result<Kernel*> kernel = kernel_for(inputs, *runner);
  if (!kernel) return flow_of(kernel.error(), Fault::stream);

  GstBuffer* input = lead.buffer.get();
  const Effect effect = *kernel != nullptr ? op()->begin_frame(**kernel, inputs) : Effect::none;
  const bool may_forward = lead.port.memory != nullptr || pools().downstream_reads_video_meta() ||
                           has_default_layout(input, lead.port);
  Owned<GstBuffer> fresh;
  if (!may_forward || (effect != Effect::none && !can_change(input, *runner))) {
    const GstFlowReturn flow = pools().acquire(*this, nullptr, *runner, fresh);
    if (flow != GST_FLOW_OK) return flow;
    copy_timing(input, fresh.get());
    carry_metas(input, fresh.get(), {lead.port, lead.port, std::nullopt});
  }
  Status status;
  if (effect != Effect::none) {
    GstBuffer* output = fresh ? fresh.get() : input;
    GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
    status = run({*kernel, inputs, {output, &lead.port}, true}, *runner);
  } else if (fresh) {
    status = copy_pixels(input, fresh.get(), lead.port);
  }
  if (!succeeded(status, Fault::resource)) return GST_FLOW_ERROR;
  if (fresh) lead.buffer = std::move(fresh);
  merge_detections(feeds, lead);
  return finish(std::move(lead.buffer));
}

}  // namespace hipcv::gst
