#include "gst/base/exec/frame_path.hpp"

#include <gst/base/gstbasetransform.h>

#include "gst/base/memory/borrow.hpp"

namespace hipcv::gst {

bool FramePath::choose_backend(const KernelSettings& settings, std::span<const PadBuffer> inputs) {
  for (const PadBuffer& input : inputs) {
    const auto planes = input.buffer != nullptr ? locate_planes(input.buffer, *input.info) : PlaneOffsets();
    if (!planes) return element_.succeeded(planes.error(), ErrorKind::stream);
  }
  const Result<DeviceRunner*> runner = backends_.runner_for(settings, inputs);
  if (!runner) return element_.succeeded(runner.error(), ErrorKind::resource);
  runner_ = *runner;
  threads_ = settings.threads;
  backends_.report(element_.element(), runner_);
  return true;
}

void FramePath::predict_backend(const KernelSettings& settings, GstBuffer* buffer) {
  if (const auto runner = backends_.runner_for(settings, std::array{PadBuffer{buffer}})) runner_ = *runner;
}

/// Any element that takes foreign memory reads its strides from the video meta.
bool FramePath::can_forward(const FrameJob& job) const {
  if (job.forwarding != Forwarding::if_readable) return job.forwarding == Forwarding::always;
  return job.change.in.memory != nullptr || pools_.downstream_reads_video_meta() ||
         has_default_layout(job.inputs[0].buffer, job.change.in);
}

bool FramePath::can_overwrite(const PadBuffer& input) const {
  // Row functions cannot write a window of a larger picture.
  if (input.info->needs_row_functions && gst_buffer_get_video_crop_meta(input.buffer) != nullptr) {
    return false;
  }
  return owns_pixels(input.buffer) && (runner_ == nullptr || runner_->can_reach(input.buffer));
}

/// Returns the input's pending work, or empty work if a chain starts here, or nothing if the frame is in no
/// chain.
std::optional<PendingWork> FramePath::chain_to_join(const FrameJob& job, Effect effect) const {
  GstBuffer* input = job.inputs[0].buffer;
  // A chain gives a new buffer, which would lack any meta that only work in place can keep.
  if (job.stages == nullptr || (effect != Effect::new_frame && !carries_every_meta(input, job.change))) {
    return std::nullopt;
  }
  std::optional<PendingWork> work = DeferredFrame::work_of(input, job.change.in);
  if (work && work->source->device != device()) work.reset();
  if (!work && job.may_defer) work.emplace();
  return work;
}

GstFlowReturn FramePath::process(const FrameJob& job, Owned<GstBuffer>& buffer) {
  GstBuffer* input = buffer.get();
  const FrameContext frame{element_, job.settings, job.inputs};
  Effect effect = job.processor != nullptr ? job.processor->begin(frame) : Effect::none;
  if (!can_forward(job) || (effect == Effect::in_place && !can_overwrite(job.inputs[0]))) {
    effect = Effect::new_frame;
  }
  if (effect == Effect::none) return GST_FLOW_OK;

  if (std::optional<PendingWork> work = chain_to_join(job, effect)) {
    return process_in_chain(job, std::move(*work), buffer);
  }

  Owned<GstBuffer> other;
  if (effect == Effect::new_frame) {
    if (job.is_passthrough) {  // This lasts only until upstream has repeated its allocation query.
      other.reset(gst_buffer_new_allocate(nullptr, job.change.out.buffer_bytes(), nullptr));
    } else if (const GstFlowReturn flow = acquire(other); flow != GST_FLOW_OK) {
      return flow;
    }
    carry_metadata(input, other.get(), job.change);
  } else if (effect == Effect::read_only && !gst_buffer_is_writable(input)) {
    other = borrow_frame(input);
  }

  GstBuffer* output = other ? other.get() : input;
  if (job.processor == nullptr) {
    const Status copied = copy_pixels(input, output, job.change.in);
    if (!element_.succeeded(copied, ErrorKind::stream)) return GST_FLOW_ERROR;
  } else {
    const PadBuffer written{effect != Effect::read_only ? output : nullptr, &job.change.out};
    if (run({*job.processor, job.inputs, written, job.reads_output}) != GST_FLOW_OK) return GST_FLOW_ERROR;
    job.processor->end(frame, output);
  }
  if (other) buffer = std::move(other);
  return GST_FLOW_OK;
}

/// Adds this element's stages to the input's pending work, and either defers it all or does it all.
GstFlowReturn FramePath::process_in_chain(const FrameJob& job, PendingWork work, Owned<GstBuffer>& buffer) {
  GstBuffer* input = buffer.get();
  if (!work.source) {
    const auto source =
        HeldFrame::hold(Owned<GstBuffer>(gst_buffer_ref(input)), job.change.in, device(), GST_MAP_READ);
    if (!source) return element_.flow_of(source.error(), ErrorKind::resource);
    work.source = *source;
  }
  work.stages.insert(work.stages.end(), job.stages->begin(), job.stages->end());
  work.threads = threads_;

  // A deferred frame needs default strides, which only our own pool is sure to have.
  Owned<GstBuffer> output;
  const GstFlowReturn flow =
      job.may_defer ? pools_.acquire(element_, nullptr, device(), output) : acquire(output);
  if (flow != GST_FLOW_OK) return flow;
  if (job.may_defer) {
    Result<Owned<GstBuffer>> deferred = fusion_.defer(std::move(work), std::move(output), job.change.out);
    if (!deferred) return element_.flow_of(deferred.error(), ErrorKind::resource);
    output = std::move(*deferred);
  } else if (!element_.succeeded(fusion_.run(work, output.get(), job.change.out), ErrorKind::resource)) {
    return GST_FLOW_ERROR;
  }
  carry_metadata(input, output.get(), job.change);
  GST_BUFFER_FLAG_UNSET(output.get(), GST_BUFFER_FLAG_GAP);
  buffer = std::move(output);
  return GST_FLOW_OK;
}

GstFlowReturn FramePath::acquire(Owned<GstBuffer>& buffer) {
  GstElement* element = element_.element();
  const Owned<GstBufferPool> negotiated(GST_IS_BASE_TRANSFORM(element)
                                            ? gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(element))
                                            : nullptr);
  return pools_.acquire(element_, negotiated.get(), device(), buffer);
}

GstFlowReturn FramePath::run(const KernelJob& job) {
  if (job.output.buffer != nullptr) GST_BUFFER_FLAG_UNSET(job.output.buffer, GST_BUFFER_FLAG_GAP);
  if (RowBridge::is_needed(job)) {
    return element_.flow_of(bridge_.run(job, element_.element(), runner_, threads_), ErrorKind::resource);
  }
  return element_.flow_of(runner_ != nullptr ? runner_->run(job) : run_on_host(job), ErrorKind::resource);
}

void FramePath::reset() {
  runner_ = nullptr;
  fusion_.reset();
  bridge_.reset();
  pools_.reset();
  backends_.reset();
}

}  // namespace hipcv::gst
