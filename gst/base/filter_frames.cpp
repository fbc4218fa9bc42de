// Where a Filter's buffers come from, and what happens to each frame.
#include "gst/base/filter.hpp"

#include "gst/base/memory/borrow.hpp"

namespace hipcv::gst {

bool Filter::unit_size(GstCaps* caps, gsize* size) {
  const bool is_video = gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
  const Result<Port> port = is_video || !plan_ ? video_port(caps) : plan_->out();
  if (port) *size = port->buffer_bytes();
  return static_cast<bool>(port);
}

bool Filter::filter_meta(GstQuery* /*query*/, GType api, const GstStructure* /*params*/) {
  return plan_ && carries_meta(api, plan_->change(false));
}

bool Filter::propose_allocation(GstQuery* downstream, GstQuery* query) {
  offered_video_meta_ = !gst_base_transform_is_passthrough(base());
  if (!offered_video_meta_) return parent_class().propose_allocation(base(), nullptr, query) != FALSE;
  if (downstream != nullptr) parent_class().propose_allocation(base(), downstream, query);  // Its metas
  const std::shared_ptr<const Operator> current = op();
  return propose_pool(element(), query, Backends::device_for(*current),
                      current->may_pass_buffers_on() ? buffers_wanted(downstream) : 0);
}

bool Filter::decide_allocation(GstQuery* query) {
  if (!plan_) return false;
  pools_.decide(query, plan_->out());
  return parent_class().decide_allocation(base(), query) != FALSE;
}

/// Upstream may use strides that we said we could read, and downstream cannot. Foreign memory always has its
/// own.
bool Filter::may_forward(GstBuffer* input) const {
  return !offered_video_meta_ || plan_->in().memory != nullptr || pools_.downstream_reads_video_meta() ||
         has_default_layout(input, plan_->in());
}

/// For the few frames between a change to passthrough and upstream's hearing of it. There is no pool then.
GstFlowReturn Filter::copy_to_default_layout(GstBuffer* input, GstBuffer** output) {
  Owned<GstBuffer> copy(gst_buffer_new_allocate(nullptr, plan_->out().buffer_bytes(), nullptr));
  plan_->describe_output(input, copy.get());
  if (!succeeded(copy_pixels(input, copy.get(), plan_->in()), Fault::stream)) return GST_FLOW_ERROR;
  *output = copy.release();
  return GST_FLOW_OK;
}

GstFlowReturn Filter::choose_variant(GstBuffer* input) {
  if (const auto planes = locate_planes(input, plan_->in()); !planes) {
    return flow_of(planes.error(), Fault::stream);
  }
  const Result<DeviceRunner*> runner =
      backends_.runner_for(plan_->op(), std::array{Operand{input, &plan_->in()}});
  if (!runner) return flow_of(runner.error(), Fault::resource);
  runner_ = *runner;
  backends_.report(element(), runner_);
  if (plan_->is_identity()) return GST_FLOW_OK;
  const Result<Plan::Variant*> variant = plan_->variant(stream_of(runner_), plan_->is_interlaced(input));
  if (!variant) return flow_of(variant.error(), Fault::resource);
  variant_ = *variant;
  return GST_FLOW_OK;
}

GstFlowReturn Filter::acquire_output(GstBuffer* input, GstBuffer** output) {
  const Owned<GstBufferPool> negotiated(gst_base_transform_get_buffer_pool(base()));
  Owned<GstBuffer> fresh;
  const GstFlowReturn flow = pools_.acquire(*this, negotiated.get(), runner_, fresh);
  if (flow == GST_FLOW_OK) plan_->describe_output(input, fresh.get());
  *output = fresh.release();
  return flow;
}

GstFlowReturn Filter::choose_output(GstBuffer* input, GstBuffer** output) {
  variant_ = nullptr;
  if (!plan_) return GST_FLOW_NOT_NEGOTIATED;
  const auto forward = [&] {
    *output = input;
    return GST_FLOW_OK;
  };
  if (is_empty_gap(input)) return forward();
  if (const GstFlowReturn flow = choose_variant(input); flow != GST_FLOW_OK) return flow;
  if (variant_ == nullptr) return may_forward(input) ? forward() : copy_to_default_layout(input, output);

  effect_ = plan_->changes_no_pixel()
                ? Effect::new_frame
                : plan_->op().begin_frame(*variant_->kernel, {*this, input, plan_->in()});
  if (!plan_->keeps_memory() || !may_forward(input) ||
      (effect_ == Effect::in_place && !can_change(input, runner_))) {
    effect_ = Effect::new_frame;
  }
  if (effect_ == Effect::new_frame) return acquire_output(input, output);
  if (effect_ == Effect::none) variant_ = nullptr;
  if (effect_ != Effect::inspect || gst_buffer_is_writable(input)) return forward();
  *output = borrow_frame(input).release();
  return GST_FLOW_OK;
}

GstFlowReturn Filter::transform(GstBuffer* input, GstBuffer* output) {
  if (variant_ == nullptr) return GST_FLOW_OK;
  const bool writes = effect_ != Effect::inspect;
  if (writes) GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
  const Operand source{input, &plan_->in()};
  const Job job{variant_->kernel.get(),
                {&source, 1},
                {writes ? output : nullptr, &plan_->out()},
                plan_->op().may_pass_buffers_on()};
  if (!succeeded(run(job, runner_), Fault::resource)) return GST_FLOW_ERROR;
  plan_->op().end_frame(*variant_->kernel, {*this, output, plan_->out()});
  return GST_FLOW_OK;
}

/// It is called until it gives nothing.
GstFlowReturn Filter::generate(GstBuffer** output) {
  if (!plan_ || plan_->op().batching() == nullptr) return parent_class().generate_output(base(), output);
  *output = nullptr;
  if (base()->queued_buf != nullptr) {
    const GstFlowReturn flow = begin_crops(Owned<GstBuffer>(std::exchange(base()->queued_buf, nullptr)));
    if (flow != GST_FLOW_OK) return flow;
  }
  if (crops_.empty()) return GST_FLOW_OK;

  GstBuffer* acquired = nullptr;
  GstFlowReturn flow = acquire_output(cropped_.get(), &acquired);
  Owned<GstBuffer> batch(acquired);
  if (flow == GST_FLOW_OK) {
    flow =
        flow_of(crops_.fill(*plan_->op().batching(), *variant_->kernel, runner_, {acquired, &plan_->out()}),
                Fault::resource);
  }
  if (flow != GST_FLOW_OK) crops_.clear();
  if (crops_.empty()) cropped_.reset();
  if (flow == GST_FLOW_OK) *output = batch.release();
  return flow;
}

GstFlowReturn Filter::begin_crops(Owned<GstBuffer> input) {
  crops_.clear();
  cropped_.reset();
  if (!is_empty_gap(input.get())) {
    if (const GstFlowReturn flow = choose_variant(input.get()); flow != GST_FLOW_OK) return flow;
    crops_.add(*plan_->op().batching(), {input.get(), &plan_->in(), next_serial()}, *this);
  }
  if (!crops_.empty()) {
    cropped_ = std::move(input);
    return GST_FLOW_OK;
  }
  // Sinks then preroll, and muxers go on.
  const GstClockTime time = GST_BUFFER_PTS_IS_VALID(input.get()) ? input->pts : base()->segment.start;
  gst_pad_push_event(base()->srcpad, gst_event_new_gap(time, input->duration));
  return gst_pad_get_last_flow_return(base()->srcpad);
}

}  // namespace hipcv::gst
