// A Filter's class, and how it follows changes of settings and caps. filter_frames.cpp has the rest.
#include "gst/base/filter.hpp"

#include <gst/video/navigation.h>

#include "gst/base/negotiation.hpp"

namespace hipcv::gst {
namespace {

constexpr int kMostThreads = 1024;

GType backend_type() {
  return enum_type("GstHipCvBackend", {{"auto", "Where the frame is: on the GPU if it came from there"},
                                       {"host", "SIMD kernels on the processor"},
                                       {"hip", "HIP kernels on the GPU"}});
}

}  // namespace

Filter::Filter(Parts parts) : Element(std::move(parts)) { gst_base_transform_set_qos_enabled(base(), TRUE); }

Properties Filter::properties() {
  return {choice("backend", &Operator::backend, backend_type(), "Where the kernels run"),
          number("device-id", &Operator::device_id, 0, G_MAXINT, "Which GPU backend=hip uses"),
          number("n-threads", &Operator::threads, 0, kMostThreads,
                 "Most host threads to use (0: by the frame's size)")};
}

Owned<GstCaps> Filter::template_caps(const Operator& defaults, GstPadDirection direction) {
  return direction == GST_PAD_SRC && defaults.tensor_layout({}) ? tensor_caps()
                                                                : video_caps(defaults.formats());
}

void Filter::init_class(GstBaseTransformClass* klass) {
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), kFirstReading,
      g_param_spec_enum("active-backend", "active-backend",
                        "Where the kernels really run (auto: no stream yet)", backend_type(), 0,
                        static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
  klass->transform_caps = Callback<&Filter::other_caps, nullptr>::call;
  klass->query = Callback<&Filter::query>::call;
  klass->fixate_caps = Callback<&Filter::fixate, nullptr>::call;
  klass->set_caps = Callback<&Filter::set_caps>::call;
  klass->get_unit_size = Callback<&Filter::unit_size>::call;
  klass->filter_meta = Callback<&Filter::filter_meta>::call;
  klass->propose_allocation = Callback<&Filter::propose_allocation>::call;
  klass->decide_allocation = Callback<&Filter::decide_allocation>::call;
  klass->src_event = Callback<&Filter::source_event>::call;
  klass->prepare_output_buffer = Callback<&Filter::choose_output, GST_FLOW_ERROR>::call;
  klass->transform = Callback<&Filter::transform, GST_FLOW_ERROR>::call;
}

void Filter::read(guint /*id*/, GValue* value) const {
  g_value_set_enum(value, static_cast<int>(active_backend_.load()));
}

void Filter::reset() {
  plan_.reset();
  pools_.reset();
  runners_.clear();
  warnings_.clear();
  offered_video_meta_ = false;
  active_backend_ = Backend::automatic;
  const std::lock_guard lock(pointer_mutex_);
  pointer_motion_.reset();
}

GstCaps* Filter::other_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
  Owned<GstCaps> others = transform_caps(*op(), direction, caps);
  return filter != nullptr ? gst_caps_intersect_full(filter, others.get(), GST_CAPS_INTERSECT_FIRST)
                           : others.release();
}

/// GstBaseTransform answers a caps query with what suits both pads first. Across a quarter turn that is a
/// square, and across a crop it is a frame that is too small.
bool Filter::query(GstPadDirection direction, GstQuery* query) {
  const CapsRule rule = op()->caps_rule();
  if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS || !(rule.transposes || rule.sizing == Sizing::set)) {
    return parent_class().query(base(), direction, query) != FALSE;
  }
  GstPad* other = direction == GST_PAD_SINK ? base()->srcpad : base()->sinkpad;
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  const Owned<GstCaps> wanted(filter == nullptr || gst_caps_is_any(filter)
                                  ? gst_pad_get_pad_template_caps(other)
                                  : other_caps(direction, filter, nullptr));
  const Owned<GstCaps> offered(gst_pad_peer_query_caps(other, wanted.get()));
  const Owned<GstCaps> answer(other_caps(GST_PAD_DIRECTION(other), offered.get(), filter));
  gst_query_set_caps_result(query, answer.get());
  return true;
}

GstCaps* Filter::fixate(GstPadDirection direction, GstCaps* caps, GstCaps* candidates) {
  if (direction == GST_PAD_SRC) return gst_caps_fixate(candidates);
  return fixate_caps(*op(), caps, Owned<GstCaps>(candidates).get()).release();
}

bool Filter::set_caps(GstCaps* in, GstCaps* out) {
  Result<std::unique_ptr<Plan>> plan = make_plan(op(), in, out);
  if (!plan) return caps_succeeded(plan.error(), Fault::settings);
  install(std::move(*plan));
  return true;
}

Result<Owned<GstCaps>> Filter::output_that_downstream_takes(const Operator& next, GstCaps* in) const {
  const Owned<GstCaps> possible = transform_caps(next, GST_PAD_SINK, in);
  if (gst_caps_is_empty(possible.get())) {
    return fail("the settings cannot work on ", Owned<gchar>(gst_caps_to_string(in)).get());
  }
  const Owned<GstCaps> offered(gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(base()), possible.get()));
  const Owned<GstCaps> taken(
      gst_caps_intersect_full(offered.get(), possible.get(), GST_CAPS_INTERSECT_FIRST));
  if (gst_caps_is_empty(taken.get())) {
    return fail("the settings give ", Owned<gchar>(gst_caps_to_string(possible.get())).get(),
                ", which downstream does not take");
  }
  return fixate_caps(next, in, taken.get());
}

Result<std::unique_ptr<Plan>> Filter::make_plan(const std::shared_ptr<const Operator>& next,
                                                const GstCaps* in, const GstCaps* out) {
  const Result<DeviceRunner*> runner = runner_for(*next, nullptr);
  HIPCV_TRY(runner);
  return Plan::make(next, in, out, *runner != nullptr ? &(*runner)->stream() : nullptr);
}

Status Filter::prepare(const SharedSettings& next_settings, GstCaps* caps) {
  const auto next = std::static_pointer_cast<const Operator>(next_settings);
  HIPCV_TRY(runner_for(*next, nullptr));
  if (!plan_) {  // set_caps() will plan, but is not called if downstream takes nothing
    if (caps != nullptr) HIPCV_TRY(output_that_downstream_takes(*next, caps));
    return {};
  }

  const Owned<GstCaps> in(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(base())));
  const Owned<GstCaps> out(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(base())));
  const bool same_input = in && out && gst_caps_is_equal(in.get(), caps);
  const bool same_rule = plan_->has_caps_for(*next);
  const Result<Owned<GstCaps>> next_out = same_input && same_rule ? Owned<GstCaps>(gst_caps_ref(out.get()))
                                                                  : output_that_downstream_takes(*next, caps);
  HIPCV_TRY(next_out);
  Result<std::unique_ptr<Plan>> plan = make_plan(next, caps, next_out->get());
  HIPCV_TRY(plan);

  // GstBaseTransform renegotiates before it asks for this frame's output, and calls set_caps() if caps
  // change. They may not, so the plan goes in now wherever it fits the caps as they are.
  const bool reallocates = (*plan)->is_identity() != plan_->is_identity() ||
                           next->backend != plan_->op().backend || next->device_id != plan_->op().device_id;
  if (same_input && gst_caps_is_equal(out.get(), next_out->get())) install(std::move(*plan));
  if (reallocates || !same_rule) gst_base_transform_reconfigure_src(base());
  if (reallocates) gst_base_transform_reconfigure_sink(base());
  return {};
}

void Filter::install(std::unique_ptr<Plan> plan) {
  plan_ = std::move(plan);
  gst_base_transform_set_passthrough(base(), plan_->is_identity());
  const std::lock_guard lock(pointer_mutex_);
  pointer_motion_ = plan_->change(plan_->in().layout.interlaced).motion;
}

bool Filter::sink_event(GstEvent* event) {
  return Element::sink_event(static_cast<const Operator&>(*requested().get()).observe(event, requested()));
}

bool Filter::source_event(GstEvent* event) {
  Point pointer;
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates(event, &pointer.x, &pointer.y)) {
    const std::lock_guard lock(pointer_mutex_);
    if (pointer_motion_) {
      constexpr Point kOutside{-1, -1};
      pointer = pointer_motion_->source_of(pointer).value_or(kOutside);
      event = gst_event_make_writable(event);
      gst_navigation_event_set_coordinates(event, pointer.x, pointer.y);
    }
  }
  return parent_class().src_event(base(), event) != FALSE;
}

}  // namespace hipcv::gst
