#include "gst/base/filter.hpp"

#include <gst/video/navigation.h>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/caps/interlacing.hpp"
#include "gst/base/caps/negotiation.hpp"
#include "gst/base/detections/detection_history.hpp"

namespace hipcv::gst {
namespace {

Owned<GstCaps> within_template(GstPad* pad, GstCaps* caps) {
  return intersect_caps(caps, Owned<GstCaps>(gst_pad_get_pad_template_caps(pad)).get());
}

Owned<GstCaps> usable_inputs(const Operator& op, Owned<GstCaps> all) {
  const CapsRule rule = op.output_for().caps;
  if (rule.only_common_deep) all = intersect_caps(all.get(), with_foreign_memories(video_caps(true)).get());
  return rule.only_progressive ? only_progressive(all.get(), false) : std::move(all);
}

}  // namespace

Filter::Filter(Parts parts) : Transform(std::move(parts)), parent_chain_(GST_PAD_CHAINFUNC(base()->sinkpad)) {
  gst_base_transform_set_qos_enabled(base(), TRUE);
  const auto chain = [](GstPad* /*pad*/, GstObject* self, GstBuffer* buffer) {
    return Callback<&Filter::chain, GST_FLOW_ERROR>::call(self, buffer);
  };
  gst_pad_set_chain_function(base()->sinkpad, chain);
}

Properties Filter::properties() {
  return Backends::properties() + Properties{flag("fuse", &Operator::fuses,
                                                  "Merge this element's work with that of neighbouring hipcv "
                                                  "elements into one pass. The output is the same")};
}

std::vector<PadDescription> Filter::pads(const Operator& defaults) {
  const Output output = defaults.output_for();
  const auto video = [&] {
    Owned<GstCaps> caps = pad_caps(output.formats);
    if (output.caps.deinterlacing != Deinterlacing::none) {
      gst_caps_append(caps.get(), alternate_caps().release());
    }
    return caps;
  };
  return pads_with(video(), output.tensor ? tensor_caps() : video());
}

void Filter::init_class(GstBaseTransformClass* klass) {
  Transform::init_class(klass);
  Backends::init_class(G_OBJECT_CLASS(klass));
  klass->transform_caps = Callback<&Filter::other_caps>::call;
  klass->fixate_caps = Callback<&Filter::fixate>::call;
  klass->set_caps = Callback<&Filter::set_caps>::call;
  klass->filter_meta = Callback<&Filter::filter_meta>::call;
  klass->propose_allocation = Callback<&Filter::propose_allocation>::call;
  klass->decide_allocation = Callback<&Filter::decide_allocation>::call;
  klass->src_event = Callback<&Filter::src_event>::call;
  klass->generate_output = Callback<&Filter::generate_output, GST_FLOW_ERROR>::call;
  // This is never called, but without it GstBaseTransform would negotiate no pool.
  klass->transform = [](GstBaseTransform* /*base*/, GstBuffer* /*in*/, GstBuffer* /*out*/) {
    return GST_FLOW_ERROR;
  };
}

void Filter::reset() {
  plan_.reset();
  path_.reset();
  size_warning_.clear();
  offered_video_meta_ = false;
  const std::scoped_lock lock(shared_mutex_);
  navigation_map_.reset();
  planned_settings_.reset();
  loaded_settings_.reset();
}

std::shared_ptr<const Operator> Filter::op() const {
  auto applied = std::static_pointer_cast<const Operator>(settings());
  const std::scoped_lock lock(shared_mutex_);
  return applied == planned_settings_ ? loaded_settings_ : applied;
}

GstCaps* Filter::other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
  Owned<GstCaps> others = transform_stream_caps(*op(), direction, caps);
  return filter != nullptr ? intersect_caps(filter, others.get()).release() : others.release();
}

GstPad* Filter::opposite_pad(GstPadDirection direction) const {
  return direction == GST_PAD_SINK ? base()->srcpad : base()->sinkpad;
}

bool Filter::query(GstPadDirection direction, GstQuery* query) {
  if (GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT) {
    return gst_pad_peer_query(opposite_pad(direction), query) || Backends::share_context(*op(), query);
  }
  if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS) return Transform::query(direction, query);
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  const std::shared_ptr<const Operator> current = op();
  Owned<GstCaps> answer = caps_answer(*current, direction, filter);
  gst_query_set_caps_result(
      query, with_direct_formats_first(std::move(answer), current->output_for().formats).get());
  return true;
}

/// Answers a caps query from one set of settings. GstBaseTransform would read them once for the peer's query
/// and again for the answer, and another thread may change them in between.
Owned<GstCaps> Filter::caps_answer(const Operator& op, GstPadDirection direction, GstCaps* filter) const {
  GstPad* other = opposite_pad(direction);
  const bool is_filtered = filter != nullptr && !gst_caps_is_any(filter);
  const Owned<GstCaps> wanted =
      is_filtered ? transform_caps(op, direction,
                                   within_template(opposite_pad(GST_PAD_DIRECTION(other)), filter).get())
                  : nullptr;
  if (wanted && gst_caps_is_empty(wanted.get())) return Owned<GstCaps>(gst_caps_new_empty());
  const Owned<GstCaps> offered =
      within_template(other, Owned<GstCaps>(gst_pad_peer_query_caps(other, wanted.get())).get());

  Owned<GstCaps> answer = transform_caps(op, GST_PAD_DIRECTION(other), offered.get());
  if (is_filtered) answer = intersect_caps(filter, answer.get());
  const CapsRule rule = op.output_for().caps;
  if (rule.only_progressive && direction == GST_PAD_SINK) {
    answer = only_progressive(answer.get(), is_filtered);
  }
  if (rule.deinterlacing == Deinterlacing::marked && direction == GST_PAD_SINK && is_filtered) {
    answer = with_unstated_mode(std::move(answer), filter);
  }

  // Caps that suit both pads come first, except across a quarter turn, where they would be a square, and
  // across a crop, where they would be too small.
  if (rule.transposes || rule.sizing == Sizing::set || rule.sizing == Sizing::at_least) return answer;
  Owned<GstCaps> unchanged = intersect_caps(offered.get(), answer.get());
  return Owned<GstCaps>(gst_caps_merge(unchanged.release(), answer.release()));
}

Owned<GstCaps> Filter::usable_part_of(Owned<GstCaps> caps) const {
  return usable_inputs(*op(), std::move(caps));
}

GstCaps* Filter::fixate(GstPadDirection direction, GstCaps* caps, Owned<GstCaps> candidates) {
  if (direction == GST_PAD_SRC) return gst_caps_fixate(candidates.release());
  return fixate_caps(*op(), caps, in_best_memory(caps, candidates.get()).get()).release();
}

/// Keeps the candidates in the input's foreign memory, if downstream asks for that. Otherwise it keeps those
/// in system memory, under which our own memory can stay on the GPU too.
Owned<GstCaps> Filter::in_best_memory(const GstCaps* input, GstCaps* candidates) const {
  const ForeignKind* own = foreign_kind_in(gst_caps_get_features(input, 0));
  for (const ForeignKind* kind : {own != nullptr && peer_asks_for(base()->srcpad, *own) ? own : nullptr,
                                  static_cast<const ForeignKind*>(nullptr)}) {
    Owned<GstCaps> some = only_in(kind, candidates);
    if (!gst_caps_is_empty(some.get())) return some;
  }
  return Owned<GstCaps>(gst_caps_ref(candidates));
}

bool Filter::set_caps(GstCaps* in, GstCaps* out) {
  // The elements upstream may have changed since prepare() marked them.
  if (op()->output_for().needs_every_detection) require_every_detection(element());
  Result<std::unique_ptr<Plan>> plan = make_plan(op(), in, out);
  if (!plan) return caps_succeeded(plan.error(), ErrorKind::settings);
  if (!plan_ && !caps_succeeded((*plan)->output().size_check, ErrorKind::settings)) return false;
  install(std::move(*plan));
  return true;
}

Result<Owned<GstCaps>> Filter::output_that_downstream_takes(const Operator& next, GstCaps* in) const {
  const Owned<GstCaps> possible = transform_stream_caps(next, GST_PAD_SINK, in);
  if (gst_caps_is_empty(possible.get())) {
    const Owned<GstCaps> taken =
        usable_inputs(next, Owned<GstCaps>(gst_pad_get_pad_template_caps(base()->sinkpad)));
    return explain_refused_input(in, taken.get());
  }
  const Owned<GstCaps> offered(gst_pad_peer_query_caps(base()->srcpad, possible.get()));
  const Owned<GstCaps> taken = intersect_caps(offered.get(), possible.get());
  if (gst_caps_is_empty(taken.get())) return explain_refused_output(base()->srcpad, possible.get());
  return fixate_caps(next, in, in_best_memory(in, taken.get()).get());
}

/// Finds where this frame would run, so that new settings are planned there. With backend=auto, settings that
/// were planned only for the host could fail on the GPU when it is too late to refuse them.
void Filter::before_change(GstBuffer* buffer) {
  path_.predict_backend(requested().get()->as<Operator>(), buffer);
}

/// Refuses settings that do not suit the input's size, unless the current settings do not suit it either.
Status Filter::check_fit(const Operator& next, GstCaps* caps) const {
  const Result<CapsInfo> in = parse_video_caps(caps);
  if (!in || (plan_ && !plan_->op()->output_for(in->layout).size_check)) return {};
  return next.output_for(in->layout).size_check;
}

Result<std::unique_ptr<Plan>> Filter::make_plan(const std::shared_ptr<const Operator>& next,
                                                const GstCaps* in, const GstCaps* out) {
  if (next->backend == Backend::automatic) return Plan::make(next, in, out, path_.stream());
  const Result<DeviceRunner*> runner = path_.backends().runner_for(*next);
  HIPCV_TRY(runner);
  return Plan::make(next, in, out, stream_of(*runner));
}

Status Filter::prepare(const SharedSettings& next_settings, GstCaps* caps) {
  const auto next = std::static_pointer_cast<const Operator>(next_settings);
  const Output output = next->output_for();
  HIPCV_TRY(path_.backends().runner_for(*next));
  if (caps != nullptr) HIPCV_TRY(check_fit(*next, caps));
  if (caps != nullptr && output.needs_every_detection) require_every_detection(element());
  if (!plan_) {  // set_caps() will plan, but it is not called if downstream refuses every output
    if (caps != nullptr) HIPCV_TRY(output_that_downstream_takes(*next, caps));
    return {};
  }

  const Owned<GstCaps> in(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(base())));
  const Owned<GstCaps> out(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(base())));
  const bool same_input = in && out && gst_caps_is_equal(in.get(), caps);
  const bool same_rule = plan_->has_caps_for(*next);
  // Upstream's pool must have room for the buffers that we let downstream hold.
  const bool same_buffers = output.may_forward_input == plan_->output().may_forward_input;
  if (same_input && same_rule && same_buffers && next->can_use_kernels_of(*plan_->op())) {
    plan_->set_operator(next);
    return {};
  }
  const Result<Owned<GstCaps>> next_out = same_input && same_rule ? Owned<GstCaps>(gst_caps_ref(out.get()))
                                                                  : output_that_downstream_takes(*next, caps);
  HIPCV_TRY(next_out);
  Result<std::unique_ptr<Plan>> plan = make_plan(next, caps, next_out->get());
  HIPCV_TRY(plan);
  if (same_input && plan_->output().size_check) HIPCV_TRY((*plan)->output().size_check);

  // GstBaseTransform renegotiates before it asks for this frame's output, but calls set_caps() only if the
  // caps change. So a plan that fits the current caps is installed now.
  const bool reallocates =
      (*plan)->is_passthrough() != plan_->is_passthrough() || !next->runs_where(*plan_->op());
  if (same_input && gst_caps_is_equal(out.get(), next_out->get())) install(std::move(*plan));
  if (reallocates || !same_rule) gst_base_transform_reconfigure_src(base());
  if (reallocates || !same_buffers) gst_base_transform_reconfigure_sink(base());
  return {};
}

void Filter::install(std::unique_ptr<Plan> plan) {
  plan_ = std::move(plan);
  gst_base_transform_set_passthrough(base(), plan_->is_passthrough());
  warn_of_plan();
  publish_chain_role(plan_->in().layout.interlaced);
  const std::scoped_lock lock(shared_mutex_);
  if (plan_->requested() != loaded_settings_) planned_settings_ = plan_->requested();
  loaded_settings_ = plan_->op();
  const FrameChange change = plan_->change(plan_->in().layout.interlaced);
  navigation_map_ = change.scatters ? std::nullopt : change.motion;
}

void Filter::warn_of_plan() {
  const Status& fit = plan_->output().size_check;
  const std::string previous = std::exchange(size_warning_, fit ? "" : fit.error().message);
  if (!fit && size_warning_ != previous) post_warning(size_warning_ + ". Meanwhile the stream goes on");

  if (plan_->output().is_identity || !plan_->out().layout.info().has_alpha) return;
  for (const Property& property : property_table()) {
    const std::string warning =
        property->transparency_warning ? property->transparency_warning(*plan_->op()) : "";
    if (!warning.empty()) warn_once(warning);
  }
}

/// Tells the elements upstream what this one can do in a chain, and returns its stages or null.
const StageList* Filter::publish_chain_role(bool interlaced) {
  const Operator& op = *plan_->op();
  const bool on_gpu =
      op.backend == Backend::hip || (op.backend != Backend::host && path_.stream() != nullptr);
  const auto needs_own_frames = [&](const CapsInfo& info) {
    return (info.memory != nullptr && !on_gpu) || info.needs_row_functions;
  };
  const StageList* stages = nullptr;
  const auto role = [&] {
    if (!op.fuses) return ChainRole::turned_off;
    if (plan_->is_passthrough()) return ChainRole::passes_through;
    if (needs_own_frames(plan_->in()) || needs_own_frames(plan_->out())) return ChainRole::needs_own_frames;
    stages = plan_->stages(on_gpu, interlaced);
    if (stages == nullptr) {
      const bool has_host_stages = on_gpu && plan_->stages(false, interlaced) != nullptr;
      return has_host_stages ? ChainRole::has_no_gpu_stages : ChainRole::has_no_stages;
    }
    return plan_->out().memory != nullptr ? ChainRole::ends_chain : ChainRole::has_stages;
  };
  const int device_id = op.backend == Backend::hip    ? op.device_id
                        : op.backend == Backend::host ? ChainPlace::kHost
                                                      : ChainPlace::kWhereTheFrameIs;
  path_.fusion().publish(role(), {device_id, op.threads});
  return stages;
}

bool Filter::filter_meta(GstQuery* /*query*/, GType api, const GstStructure* /*params*/) {
  return plan_ && carries_meta(api, plan_->change(false));
}

bool Filter::propose_allocation(GstQuery* downstream, GstQuery* query) {
  offered_video_meta_ = !gst_base_transform_is_passthrough(base());
  if (!offered_video_meta_) return parent_class().propose_allocation(base(), nullptr, query) != FALSE;
  // The base class copies downstream's metas into the answer.
  if (downstream != nullptr) parent_class().propose_allocation(base(), downstream, query);
  const std::shared_ptr<const Operator> current = op();
  return propose_pool(element(), query, Backends::device_for(*current),
                      current->output_for().may_forward_input ? buffers_wanted(downstream) : 0);
}

bool Filter::decide_allocation(GstQuery* query) {
  if (!plan_) return false;
  path_.pools().decide(query, plan_->out());
  return parent_class().decide_allocation(base(), query) != FALSE;
}

GstFlowReturn Filter::chain(GstBuffer* buffer) {
  const GstFlowReturn flow = parent_chain_(base()->sinkpad, GST_OBJECT(element()), buffer);
  return succeeded(path_.fusion().compute_kept_frame(), ErrorKind::resource) ? flow : GST_FLOW_ERROR;
}

GstFlowReturn Filter::generate_output(GstBuffer** output) {
  Owned<GstBuffer> buffer(std::exchange(base()->queued_buf, nullptr));
  if (buffer && !plan_) return GST_FLOW_NOT_NEGOTIATED;
  if (buffer && !is_empty_gap(buffer.get())) {
    const PadBuffer input{buffer.get(), &plan_->in()};
    if (!path_.choose_backend(*plan_->op(), {&input, 1})) return GST_FLOW_ERROR;
    const bool interlaced = plan_->in().layout_of(input.buffer).interlaced;
    const Result<Processor*> processor = plan_->processor(path_.stream(), interlaced);
    if (!processor) return flow_of(processor.error(), ErrorKind::resource);
    const Forwarding if_same_memory = offered_video_meta_ ? Forwarding::if_readable : Forwarding::always;
    const FrameJob job{
        .processor = *processor,
        .settings = *plan_->op(),
        .inputs = {&input, 1},
        .change = plan_->change(interlaced),
        .forwarding = plan_->keeps_memory() ? if_same_memory : Forwarding::never,
        .reads_output = plan_->output().may_forward_input,
        .is_passthrough = plan_->is_passthrough(),
        .stages = publish_chain_role(interlaced),
        .may_defer = !plan_->is_passthrough() && path_.fusion().should_defer(base()->srcpad, path_.device())};
    if (const GstFlowReturn flow = path_.process(job, buffer); flow != GST_FLOW_OK) return flow;
  }
  *output = buffer.release();
  return GST_FLOW_OK;
}

bool Filter::sink_event(Owned<GstEvent> event) {
  requested().get()->as<Operator>().observe(event, requested());
  return Transform::sink_event(std::move(event));
}

bool Filter::src_event(Owned<GstEvent> event) {
  Point pointer;
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates(event.get(), &pointer.x, &pointer.y)) {
    const std::scoped_lock lock(shared_mutex_);
    if (navigation_map_) {
      constexpr Point kOutside{-1, -1};
      pointer = navigation_map_->source_of(pointer).value_or(kOutside);
      event.reset(gst_event_make_writable(event.release()));
      gst_navigation_event_set_coordinates(event.get(), pointer.x, pointer.y);
    }
  }
  return parent_class().src_event(base(), event.release()) != FALSE;
}

}  // namespace hipcv::gst
