// gst-launch-1.0 videotestsrc ! hipcvtensor width=224 height=224 fit=letterbox type=uint8 layout=nhwc
//     ! fakesink
#include "kernels/geometry/tensor/tensor.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/tensor/tensor_properties.hpp"

namespace hipcv::gst {
namespace {

/// With roi-label, a frame gives any number of batches of crops. Without it, this is a plain Filter.
class CropFilter final : public Filter {
 public:
  using Filter::Filter;

 private:
  GstFlowReturn generate_output(GstBuffer** output) override {
    if (plan() == nullptr || !plan()->output().scatters) {
      crops_.drop_kernel();
      return Filter::generate_output(output);
    }
    GstFlowReturn flow = base()->queued_buf != nullptr ? take_input() : GST_FLOW_OK;
    if (flow == GST_FLOW_OK && !crops_.empty()) flow = make_batch(output);
    if (flow != GST_FLOW_OK || crops_.empty()) drop_input();
    return flow;
  }

  GstFlowReturn take_input() {
    drop_input();
    input_.reset(std::exchange(base()->queued_buf, nullptr));
    if (!is_empty_gap(input_.get())) {
      const PadBuffer frame{input_.get(), &plan()->in(), next_serial()};
      if (!path().choose_backend(*plan()->op(), {&frame, 1})) return GST_FLOW_ERROR;
      crops_.add(plan()->op()->as<BatchSettings>(), frame, *this);
    }
    if (!crops_.empty()) return GST_FLOW_OK;
    // A gap event takes the place of the batches, so that sinks preroll and muxers go on.
    const GstClockTime time = GST_BUFFER_PTS_IS_VALID(input_.get()) ? input_->pts : base()->segment.start;
    gst_pad_push_event(base()->srcpad, gst_event_new_gap(time, input_->duration));
    return gst_pad_get_last_flow_return(base()->srcpad);
  }

  GstFlowReturn make_batch(GstBuffer** output) {
    Owned<GstBuffer> batch;
    if (const GstFlowReturn flow = path().acquire(batch); flow != GST_FLOW_OK) return flow;
    carry_metadata(input_.get(), batch.get(), plan()->change(false));
    const Operator& op = *plan()->op();
    const GstFlowReturn flow =
        crops_.fill(op.as<BatchSettings>(), op.threads, path(), {batch.get(), &plan()->out()});
    if (flow == GST_FLOW_OK) *output = batch.release();
    return flow;
  }

  void drop_input() {
    crops_.clear();
    input_.reset();
  }

  void reset() override {
    drop_input();
    crops_.drop_kernel();
    Filter::reset();
  }

  Owned<GstBuffer> input_;
  CropBatches crops_;
};

struct Tensor final : Operator, BatchSettings {
  using BaseClass = CropFilter;

  static constexpr About kAbout{
      "hipcvtensor", "GstHipCvTensor", "Video to tensor", "Filter/Converter/Video",
      "Converts, resizes and normalises each frame into an input tensor for a model, in one pass"};

  static Properties properties() { return tensor_properties(); }

  Status check() const override { return tensor::check(*this); }
  std::string warning() const override { return resize_warning(*this); }

  Output describe_output(const Layout& in, const Layout* out) const override {
    Layout layout = tensor::output_layout(*this, in.size());
    layout.batch = roi_label.empty() ? 1 : max_batch;
    Output output{.formats = tensor::kFormats, .tensor = layout, .scatters = !roi_label.empty()};
    if (out == nullptr || output.scatters) return output;
    output.geometry = Matrix3::placing(in.size(), resize::placement(*this, in, *out));
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    if (roi_label.empty()) return make_processor(tensor::plan(*this, in, out, executor));
    HIPCV_TRY(tensor::check_size(out));
    return nullptr;  // CropBatches plans its own kernel.
  }
};

const Registration kTensorElement(register_element<Tensor>);

}  // namespace
}  // namespace hipcv::gst
