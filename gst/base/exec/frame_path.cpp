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

GstFlowReturn FramePath::process(const FrameJob& job, Owned<GstBuffer>& buffer) {
  GstBuffer* input = buffer.get();
  const FrameContext frame{element_, job.settings, job.inputs};
  Effect effect = job.processor != nullptr ? job.processor->begin(frame) : Effect::none;
  if (!can_forward(job) || (effect == Effect::in_place && !can_overwrite(job.inputs[0]))) {
    effect = Effect::new_frame;
  }
  if (effect == Effect::none) return GST_FLOW_OK;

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

GstFlowReturn FramePath::acquire(Owned<GstBuffer>& buffer) {
  GstElement* element = element_.element();
  const Owned<GstBufferPool> negotiated(GST_IS_BASE_TRANSFORM(element)
                                            ? gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(element))
                                            : nullptr);
  return pools_.acquire(element_, negotiated.get(), runner_ != nullptr ? &stream()->device() : nullptr,
                        buffer);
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
  bridge_.reset();
  pools_.reset();
  backends_.reset();
}

}  // namespace hipcv::gst
