// A Filter's class, and how it follows changes of settings and caps. filter_frames.cpp has the rest.
#include "gst/base/filter.hpp"

#include <gst/video/navigation.h>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/caps/negotiation.hpp"
#include "gst/base/detections/detection_history.hpp"

namespace hipcv::gst {
namespace {

/// What is in both, in the order of the first.
Owned<GstCaps> preferring(GstCaps* first, GstCaps* second) {
  return Owned<GstCaps>(gst_caps_intersect_full(first, second, GST_CAPS_INTERSECT_FIRST));
}

Owned<GstCaps> within_template(GstPad* pad, GstCaps* caps) {
  return preferring(caps, Owned<GstCaps>(gst_pad_get_pad_template_caps(pad)).get());
}

Owned<GstCaps> usable_inputs(const Operator& op, Owned<GstCaps> all) {
  return op.caps_rule().only_progressive ? only_progressive(all.get(), false) : std::move(all);
}

}  // namespace

Filter::Filter(Parts parts) : Transform(std::move(parts)) {
  gst_base_transform_set_qos_enabled(base(), TRUE);
}

std::vector<PadDescription> Filter::pads(const Operator& defaults) {
  return pads_with(pad_caps(defaults.formats()),
                   defaults.tensor_layout({}) ? tensor_caps() : pad_caps(defaults.formats()));
}

void Filter::init_class(GstBaseTransformClass* klass) {
  Transform::init_class(klass);
  Backends::init_class(G_OBJECT_CLASS(klass));
  klass->transform_caps = Callback<&Filter::other_caps>::call;
  klass->fixate_caps = Callback<&Filter::fixate>::call;
  klass->set_caps = Callback<&Filter::set_caps>::call;
  klass->get_unit_size = Callback<&Filter::unit_size>::call;
  klass->filter_meta = Callback<&Filter::filter_meta>::call;
  klass->propose_allocation = Callback<&Filter::propose_allocation>::call;
  klass->decide_allocation = Callback<&Filter::decide_allocation>::call;
  klass->src_event = Callback<&Filter::source_event>::call;
  klass->generate_output = Callback<&Filter::generate, GST_FLOW_ERROR>::call;
  klass->prepare_output_buffer = Callback<&Filter::choose_output, GST_FLOW_ERROR>::call;
  klass->transform = Callback<&Filter::transform, GST_FLOW_ERROR>::call;
}

void Filter::reset() {
  crops_.clear();
  cropped_.reset();
  plan_.reset();
  misfit_.clear();
  runner_ = nullptr;
  pools_.reset();
  backends_.reset();
  offered_video_meta_ = false;
  const std::scoped_lock lock(shared_mutex_);
  pointer_motion_.reset();
  planned_settings_.reset();
  loaded_settings_.reset();
}

std::shared_ptr<const Operator> Filter::op() const {
  auto in_force = std::static_pointer_cast<const Operator>(settings());
  const std::scoped_lock lock(shared_mutex_);
  return in_force == planned_settings_ ? loaded_settings_ : in_force;
}

GstCaps* Filter::other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
  Owned<GstCaps> others = transform_caps(*op(), direction, caps);
  return filter != nullptr ? preferring(filter, others.get()).release() : others.release();
}

GstPad* Filter::pad_opposite(GstPadDirection direction) const {
  return direction == GST_PAD_SINK ? base()->srcpad : base()->sinkpad;
}

bool Filter::query(GstPadDirection direction, GstQuery* query) {
  if (GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT) {
    return gst_pad_peer_query(pad_opposite(direction), query) || Backends::share_context(*op(), query);
  }
  if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS) return Transform::query(direction, query);
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  gst_query_set_caps_result(query, caps_answer(*op(), direction, filter).get());
  return true;
}

/// GstBaseTransform would read the settings once on the way out and again on the way back, and another thread
/// may change them in between.
Owned<GstCaps> Filter::caps_answer(const Operator& op, GstPadDirection direction, GstCaps* filter) const {
  GstPad* other = pad_opposite(direction);
  const bool is_filtered = filter != nullptr && !gst_caps_is_any(filter);
  const Owned<GstCaps> wanted =
      is_filtered ? transform_caps(op, direction,
                                   within_template(pad_opposite(GST_PAD_DIRECTION(other)), filter).get())
                  : nullptr;
  if (wanted && gst_caps_is_empty(wanted.get())) return Owned<GstCaps>(gst_caps_new_empty());
  const Owned<GstCaps> offered =
      within_template(other, Owned<GstCaps>(gst_pad_peer_query_caps(other, wanted.get())).get());

  Owned<GstCaps> answer = transform_caps(op, GST_PAD_DIRECTION(other), offered.get());
  if (is_filtered) answer = preferring(filter, answer.get());
  const CapsRule rule = op.caps_rule();
  if (rule.only_progressive && direction == GST_PAD_SINK) {
    answer = only_progressive(answer.get(), is_filtered);
  }

  // What suits both pads comes first. But across a quarter turn that is a square, and across a crop it is a
  // frame that is too small.
  if (rule.transposes || rule.sizing == Sizing::set || rule.sizing == Sizing::at_least) return answer;
  Owned<GstCaps> unchanged = preferring(offered.get(), answer.get());
  return Owned<GstCaps>(gst_caps_merge(unchanged.release(), answer.release()));
}

Owned<GstCaps> Filter::usable_part_of(Owned<GstCaps> caps) const {
  return usable_inputs(*op(), std::move(caps));
}

GstCaps* Filter::fixate(GstPadDirection direction, GstCaps* caps, Owned<GstCaps> candidates) {
  if (direction == GST_PAD_SRC) return gst_caps_fixate(candidates.release());
  return fixate_caps(*op(), caps, in_best_memory(caps, candidates.get()).get()).release();
}

/// The input's foreign memory, if downstream asks for it. Otherwise system memory, which can stay on the
/// device too.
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
  if (op()->needs_every_detection()) require_every_detection(element());  // Upstream may have been relinked
  Result<std::unique_ptr<Plan>> plan = make_plan(op(), in, out);
  if (!plan) return caps_succeeded(plan.error(), Fault::settings);
  install(std::move(*plan));
  return true;
}

Result<Owned<GstCaps>> Filter::output_that_downstream_takes(const Operator& next, GstCaps* in) const {
  const Owned<GstCaps> possible = transform_caps(next, GST_PAD_SINK, in);
  if (gst_caps_is_empty(possible.get())) {
    const Owned<GstCaps> taken =
        usable_inputs(next, Owned<GstCaps>(gst_pad_get_pad_template_caps(base()->sinkpad)));
    return explain_refused_input(in, taken.get());
  }
  const Owned<GstCaps> offered(gst_pad_peer_query_caps(base()->srcpad, possible.get()));
  const Owned<GstCaps> taken = preferring(offered.get(), possible.get());
  if (gst_caps_is_empty(taken.get())) return explain_refused_output(base()->srcpad, possible.get());
  return fixate_caps(next, in, in_best_memory(in, taken.get()).get());
}

/// Finds where this frame would run. With backend=auto, a plan that only the host had tried could fail on the
/// GPU, when it is too late to refuse it.
void Filter::before_change(GstBuffer* buffer) {
  const SharedSettings next = requested().get();
  const Result<DeviceRunner*> runner =
      backends_.runner_for(static_cast<const Operator&>(*next), std::array{Operand{buffer}});
  if (runner) runner_ = *runner;
}

/// Settings that do not suit the input's size are refused, unless those in force suit it no better.
Status Filter::check_fit(const Operator& next, GstCaps* caps) const {
  const Result<Port> in = video_port(caps);
  if (!in || (plan_ && !plan_->op().check_fit(in->layout.size()))) return {};
  return next.check_fit(in->layout.size());
}

Result<std::unique_ptr<Plan>> Filter::make_plan(const std::shared_ptr<const Operator>& next,
                                                const GstCaps* in, const GstCaps* out) {
  const Result<DeviceRunner*> runner =
      next->backend == Backend::automatic ? runner_ : backends_.runner_for(*next);
  HIPCV_TRY(runner);
  return Plan::make(next, in, out, stream_of(*runner));
}

Status Filter::prepare(const SharedSettings& next_settings, GstCaps* caps) {
  const auto next = std::static_pointer_cast<const Operator>(next_settings);
  HIPCV_TRY(backends_.runner_for(*next));
  if (caps != nullptr) HIPCV_TRY(check_fit(*next, caps));
  if (caps != nullptr && next->needs_every_detection()) require_every_detection(element());
  if (!plan_) {  // set_caps() will plan, but is not called if downstream takes nothing
    if (caps != nullptr) HIPCV_TRY(output_that_downstream_takes(*next, caps));
    return {};
  }

  const Owned<GstCaps> in(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(base())));
  const Owned<GstCaps> out(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(base())));
  const bool same_input = in && out && gst_caps_is_equal(in.get(), caps);
  const bool same_rule = plan_->has_caps_for(*next);
  // Upstream's pool must have room for the buffers that we let downstream hold.
  const bool same_buffers = next->may_pass_buffers_on() == plan_->op().may_pass_buffers_on();
  if (same_input && same_rule && same_buffers && next->can_use_kernels_of(plan_->op())) {
    plan_->replace_settings(next);
    return {};
  }
  const Result<Owned<GstCaps>> next_out = same_input && same_rule ? Owned<GstCaps>(gst_caps_ref(out.get()))
                                                                  : output_that_downstream_takes(*next, caps);
  HIPCV_TRY(next_out);
  Result<std::unique_ptr<Plan>> plan = make_plan(next, caps, next_out->get());
  HIPCV_TRY(plan);

  // GstBaseTransform renegotiates before it asks for this frame's output, and calls set_caps() if caps
  // change. They may not, so the plan goes in now wherever it fits the caps as they are.
  const bool reallocates = (*plan)->is_identity() != plan_->is_identity() || !next->runs_where(plan_->op());
  if (same_input && gst_caps_is_equal(out.get(), next_out->get())) install(std::move(*plan));
  if (reallocates || !same_rule) gst_base_transform_reconfigure_src(base());
  if (reallocates || !same_buffers) gst_base_transform_reconfigure_sink(base());
  return {};
}

void Filter::install(std::unique_ptr<Plan> plan) {
  plan_ = std::move(plan);
  gst_base_transform_set_passthrough(base(), plan_->is_identity());
  warn_of_plan();
  const std::scoped_lock lock(shared_mutex_);
  if (plan_->requested() != loaded_settings_) planned_settings_ = plan_->requested();
  loaded_settings_ = plan_->shared_op();
  const FrameChange change = plan_->change(plan_->in().layout.interlaced);
  pointer_motion_ = change.scatters ? std::nullopt : change.motion;
}

void Filter::warn_of_plan() {
  const Status fit = plan_->op().check_fit(plan_->in().layout.size());
  const std::string previous = std::exchange(misfit_, fit ? "" : fit.error().message);
  if (!fit && misfit_ != previous) post_warning(misfit_ + ". Meanwhile the stream goes on");

  if (plan_->changes_no_pixel() || !plan_->out().layout.info().has_alpha) return;
  for (const Property& property : property_table()) {
    const std::string warning =
        property.transparency_warning ? property.transparency_warning(plan_->op()) : "";
    if (!warning.empty()) warn_once(warning);
  }
}

bool Filter::sink_event(Owned<GstEvent> event) {
  static_cast<const Operator&>(*requested().get()).observe(event, requested());
  return Transform::sink_event(std::move(event));
}

bool Filter::source_event(Owned<GstEvent> event) {
  Point pointer;
  if (GST_EVENT_TYPE(event.get()) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates(event.get(), &pointer.x, &pointer.y)) {
    const std::scoped_lock lock(shared_mutex_);
    if (pointer_motion_) {
      constexpr Point kOutside{-1, -1};
      pointer = pointer_motion_->source_of(pointer).value_or(kOutside);
      event.reset(gst_event_make_writable(event.release()));
      gst_navigation_event_set_coordinates(event.get(), pointer.x, pointer.y);
    }
  }
  return parent_class().src_event(base(), event.release()) != FALSE;
}

}  // namespace hipcv::gst
