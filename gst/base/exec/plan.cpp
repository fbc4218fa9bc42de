#include "gst/base/exec/plan.hpp"

#include "common/exec/roi.hpp"
#include "gst/base/caps/interlacing.hpp"
#include "gst/base/exec/unpacking.hpp"

namespace hipcv::gst {
namespace {

Layout with_fields(Layout layout, bool interlaced) {
  layout.interlaced = interlaced;
  return layout;
}

/// Returns the layout that the operator's kernel is planned for.
Layout for_kernel(const Output& output, const Layout& layout) {
  return std::ranges::find(output.formats, layout.format) != output.formats.end() ? layout : unpacked(layout);
}

}  // namespace

Result<std::unique_ptr<Plan>> Plan::make(const std::shared_ptr<const Operator>& op, const GstCaps* in,
                                         const GstCaps* out, gpu::Stream* stream) {
  auto plan = std::make_unique<Plan>();
  const CapsRule rule = op->output_for().caps;
  const Result<CapsInfo> input = parse_caps_for(rule, in);
  HIPCV_TRY(input);
  const Output wanted = op->output_for(input->layout);
  const Result<CapsInfo> output = wanted.tensor ? CapsInfo{*wanted.tensor} : parse_caps_for(rule, out);
  HIPCV_TRY(output);
  const Result<std::shared_ptr<const Operator>> loaded =
      op->loaded(for_kernel(wanted, input->layout), for_kernel(wanted, output->layout));
  HIPCV_TRY(loaded);
  plan->requested_ = op;
  plan->in_ = *input;
  plan->out_ = *output;
  plan->wanted_size_ = wanted.size.value_or(input->layout.size());
  plan->set_operator(*loaded ? *loaded : op);
  const Result<Processor*> first = plan->processor(stream, input->layout.interlaced);
  HIPCV_TRY(first);
  plan->may_have_stages_ = *first != nullptr && (*first)->may_have_stages();
  return plan;
}

const Output& Plan::output() const {
  // A deinterlacer must see every frame of a mixed stream.
  const bool looks_for_fields = outputs_[0].caps.deinterlacing != Deinterlacing::none &&
                                in_.video.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;
  return outputs_[in_.layout.interlaced || looks_for_fields ? 1 : 0];
}

void Plan::set_operator(std::shared_ptr<const Operator> next) {
  outputs_ = {next->describe_output(with_fields(in_.layout, false), &out_.layout),
              next->describe_output(with_fields(in_.layout, true), &out_.layout)};
  op_ = std::move(next);
}

bool Plan::has_caps_for(const Operator& next) const {
  const Output wanted = next.output_for(in_.layout);
  return wanted.caps == output().caps && wanted.tensor == output().tensor &&
         wanted.size.value_or(in_.layout.size()) == wanted_size_;
}

FrameChange Plan::change(bool interlaced) const {
  const Output& output = outputs_[interlaced ? 1 : 0];
  const PointMap motion{output.geometry.value_or(Matrix3{}), in_.layout.size(), out_.layout.size(),
                        output.pixel_map};
  const bool is_shifted = motion.forward != Matrix3{} || motion.from != motion.to || out_.is_tensor();
  const bool moves = output.scatters || output.pixel_map || (output.geometry && is_shifted);
  return {in_,
          out_,
          moves ? std::optional(motion) : std::nullopt,
          output.scatters,
          output.border,
          interlaced && output.caps.reverses_rows && in_.layout.height % 2 == 0};
}

Result<Processor*> Plan::processor(gpu::Stream* stream, bool interlaced) {
  if (is_passthrough()) return nullptr;
  const Layout in = with_fields(in_.layout, interlaced);
  if (Processor* known = processors_.find(stream, {&in, 1})) return known;
  const Executor executor{.stream = stream, .threads = op_->threads};
  // An identity that is not passthrough moves the frame to another kind of memory, or to another format that
  // only the row functions can tell from this one.
  if (output().is_identity) {
    return processors_.add(stream, {&in, 1}, make_processor(copy_kernel(in, executor)));
  }
  const Layout out = with_fields(out_.layout, interlaced);
  PlannedProcessor planned = op_->plan(for_kernel(output(), in), for_kernel(output(), out), executor);
  if (for_kernel(output(), in) != in) planned = with_unpacking(std::move(planned), {&in, 1}, out, executor);
  return processors_.add(stream, {&in, 1}, std::move(planned));
}

const StageList* Plan::stages(bool for_gpu, bool interlaced) {
  const Result<Processor*> on_host = may_have_stages_ ? processor(nullptr, interlaced) : nullptr;
  if (!on_host || *on_host == nullptr) return nullptr;
  return (*on_host)->stages(for_gpu);
}

}  // namespace hipcv::gst
