// Where a Filter's buffers come from, and what happens to each frame.
#include "gst/base/filter.hpp"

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
  const Result<DeviceRunner*> runner = runner_for(*current, nullptr);
  gpu::Device* device = runner && *runner != nullptr ? &(*runner)->stream().device() : nullptr;
  return propose_pool(query, device, current->may_pass_buffers_on() ? downstream : nullptr);
}

bool Filter::decide_allocation(GstQuery* query) {
  if (!plan_) return false;
  pools_.decide(query, plan_->out());
  return parent_class().decide_allocation(base(), query) != FALSE;
}

Result<DeviceRunner*> Filter::runner_on(gpu::Device& device) {
  if (const auto known = runners_.find(&device); known != runners_.end()) return &known->second;
  Result<std::unique_ptr<gpu::Stream>> stream = device.make_stream();
  HIPCV_TRY(stream);
  return &runners_.try_emplace(&device, std::move(*stream)).first->second;
}

/// Null for the host. `auto` goes where the frame is, and so never starts a GPU unasked. `input` may be null.
Result<DeviceRunner*> Filter::runner_for(const Operator& op, GstBuffer* input) {
  if (op.backend == Backend::hip) {
    const Result<gpu::Device*> device = gpu::open_device(op.device_id);
    if (!device) return fail("backend=hip cannot be used: ", device.error().message);
    return runner_on(**device);
  }
  const auto bytes = op.backend == Backend::automatic && input != nullptr ? mirror_of(input) : std::nullopt;
  return bytes && bytes->mirror->is_on_device() ? runner_on(bytes->mirror->device()) : nullptr;
}

void Filter::report_backend(const DeviceRunner* runner) {
  const Backend backend = runner != nullptr ? Backend::hip : Backend::host;
  if (active_backend_.exchange(backend) == backend) return;
  const std::string where(runner != nullptr ? runner->stream().device().name()
                                            : name_of(simd::best_target()));
  GST_INFO_OBJECT(base(), "running on %s", where.c_str());
  g_object_notify(G_OBJECT(base()), "active-backend");
}

/// Upstream may use strides that we said we could read, and downstream cannot.
bool Filter::may_forward(GstBuffer* input) const {
  return !offered_video_meta_ || pools_.downstream_reads_video_meta() ||
         has_default_layout(input, plan_->in());
}

/// For the few frames between a change to passthrough and upstream's hearing of it. There is no pool then.
GstFlowReturn Filter::copy_to_default_layout(GstBuffer* input, GstBuffer** output) {
  Owned<GstBuffer> copy(gst_buffer_new_allocate(nullptr, plan_->out().buffer_bytes(), nullptr));
  plan_->describe_output(input, copy.get());
  HostFrame from;
  HostFrame to;
  if (!succeeded(from.map(input, plan_->in(), GST_MAP_READ), Fault::stream) ||
      !succeeded(to.map(copy.get(), plan_->out(), GST_MAP_WRITE), Fault::resource)) {
    return GST_FLOW_ERROR;
  }
  copy_frame(*from, *to);
  *output = copy.release();
  return GST_FLOW_OK;
}

Status Filter::choose_variant(GstBuffer* input) {
  const Result<DeviceRunner*> runner = runner_for(plan_->op(), input);
  HIPCV_TRY(runner);
  runner_ = *runner;
  report_backend(runner_);
  if (plan_->is_identity()) return {};
  const Result<Plan::Variant*> variant =
      plan_->variant(runner_ != nullptr ? &runner_->stream() : nullptr, plan_->is_interlaced(input));
  HIPCV_TRY(variant);
  variant_ = *variant;
  return {};
}

GstFlowReturn Filter::choose_output(GstBuffer* input, GstBuffer** output) {
  variant_ = nullptr;
  if (!plan_) return GST_FLOW_NOT_NEGOTIATED;
  const auto forward = [&] {
    *output = input;
    return GST_FLOW_OK;
  };
  if (GST_BUFFER_FLAG_IS_SET(input, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(input) == 0) return forward();
  if (const auto planes = locate_planes(input, plan_->in()); !planes) {
    succeeded(planes.error(), Fault::stream);
    return GST_FLOW_ERROR;
  }
  if (!succeeded(choose_variant(input), Fault::resource)) return GST_FLOW_ERROR;
  if (variant_ == nullptr) return may_forward(input) ? forward() : copy_to_default_layout(input, output);

  const Effect effect = plan_->op().begin_frame(*variant_->kernel, input, [this](const std::string& message) {
    if (warnings_.insert(message).second) post_warning(message);
  });
  if (effect != Effect::new_frame && may_forward(input)) {
    if (effect == Effect::none) variant_ = nullptr;
    if (effect == Effect::none || (owns_pixels(input) && (runner_ == nullptr || runner_->can_reach(input)))) {
      return forward();
    }
  }

  const GstFlowReturn flow = pools_.acquire(
      base(), plan_->out(), runner_ != nullptr ? &runner_->stream().device() : nullptr, output);
  if (flow == GST_FLOW_ERROR) succeeded(fail("no buffer could be had for the output"), Fault::resource);
  if (flow == GST_FLOW_OK) plan_->describe_output(input, *output);
  return flow;
}

GstFlowReturn Filter::transform(GstBuffer* input, GstBuffer* output) {
  if (variant_ == nullptr) return GST_FLOW_OK;
  GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
  const Job job{variant_->kernel.get(),           input, output, plan_->in(), plan_->out(),
                plan_->op().may_pass_buffers_on()};
  return succeeded(runner_ != nullptr ? runner_->run(job) : run_on_host(job), Fault::resource)
             ? GST_FLOW_OK
             : GST_FLOW_ERROR;
}

}  // namespace hipcv::gst
