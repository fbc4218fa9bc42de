#include "gst/base/exec/plan.hpp"

#include "kernels/color/convert/convert.hpp"

namespace hipcv::gst {
namespace {

Layout with_fields(Layout layout, bool interlaced) {
  layout.interlaced = interlaced;
  return layout;
}

}  // namespace

Result<std::unique_ptr<Plan>> Plan::make(const std::shared_ptr<const Operator>& op, const GstCaps* in,
                                         const GstCaps* out, gpu::Stream* stream) {
  auto plan = std::make_unique<Plan>();
  const Result<Port> input = video_port(in);
  HIPCV_TRY(input);
  const std::optional<Layout> tensor = op->tensor_layout(input->layout.size());
  const Result<Port> output = tensor ? Port{*tensor} : video_port(out);
  HIPCV_TRY(output);
  HIPCV_TRY(check_transfer(input->video.colorimetry, output->video.colorimetry));
  plan->own_size_ = op->output_size(input->layout.size(), input->layout.pixel_aspect);
  const Result<std::shared_ptr<const Operator>> loaded = op->loaded(input->layout, output->layout);
  HIPCV_TRY(loaded);
  plan->requested_ = op;
  plan->op_ = *loaded ? *loaded : op;
  plan->in_ = *input;
  plan->out_ = *output;
  if (!plan->is_identity()) HIPCV_TRY(plan->variant(stream, input->layout.interlaced));
  return plan;
}

bool Plan::has_caps_for(const Operator& next) const {
  const Size size = in_.layout.size();
  return next.caps_rule() == op_->caps_rule() && next.tensor_layout(size) == op_->tensor_layout(size) &&
         next.output_size(size, in_.layout.pixel_aspect) == own_size_;
}

bool Plan::is_interlaced(GstBuffer* buffer) const { return in_.layout_of(buffer).interlaced; }

FrameChange Plan::change(bool interlaced) const {
  const Size from = in_.layout.size();
  const Size to = out_.layout.size();
  if (op_->batching() != nullptr) return {in_, out_, PointMap{{}, from, to}, true};
  const auto* surroundings = dynamic_cast<const BorderParams*>(op_.get());
  const Border border = surroundings != nullptr ? surroundings->border : Border::constant;
  if (auto map = op_->pixel_map()) return {in_, out_, PointMap{{}, from, to, std::move(map)}, false, border};
  const std::optional<Matrix3> forward = op_->geometry(with_fields(in_.layout, interlaced), out_.layout);
  const bool moves = forward && (*forward != Matrix3{} || from != to || out_.is_tensor());
  return {in_, out_, moves ? std::optional(PointMap{*forward, from, to}) : std::nullopt, false, border};
}

Result<Plan::Variant*> Plan::variant(gpu::Stream* stream, bool interlaced) {
  for (Variant& known : variants_) {
    if (known.stream == stream && known.interlaced == interlaced) return &known;
  }
  const Executor executor{.stream = stream, .threads = op_->threads};
  const Layout in = with_fields(in_.layout, interlaced);
  Planned kernel = changes_no_pixel() ? convert::plan_copy(in, executor)
                                      : op_->plan(in, with_fields(out_.layout, interlaced), executor);
  HIPCV_TRY(kernel);
  variants_.push_back({stream, interlaced, std::move(*kernel)});
  return &variants_.back();
}

void Plan::describe_output(GstBuffer* input, GstBuffer* output) const {
  copy_timing(input, output);
  const bool interlaced = is_interlaced(input);
  if (interlaced && op_->caps_rule().reverses_rows && in_.layout.height % 2 == 0) {
    const bool was_top_first =
        GST_BUFFER_FLAG_IS_SET(input, GST_VIDEO_BUFFER_FLAG_TFF) ||
        GST_VIDEO_INFO_FIELD_ORDER(&in_.video) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
    if (!was_top_first) GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  }
  carry_metas(input, output, change(interlaced));
}

}  // namespace hipcv::gst
