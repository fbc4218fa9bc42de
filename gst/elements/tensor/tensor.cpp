// gst-launch-1.0 videotestsrc ! hipcvtensor width=224 height=224 fit=letterbox type=uint8 layout=nhwc !
// fakesink
#include "kernels/geometry/tensor/tensor.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/tensor/tensor_properties.hpp"

namespace hipcv::gst {
namespace {

struct Tensor final : Operator, BatchSettings {
  static constexpr About kAbout{
      "hipcvtensor", "GstHipCvTensor", "Video to tensor", "Filter/Converter/Video",
      "Converts, resizes and normalises each frame into a dense tensor, in one pass"};

  static Properties properties() { return tensor_properties(); }

  Status check() const override { return tensor::check(*this); }
  FormatList formats() const override { return tensor::kFormats; }
  const BatchSettings* batching() const override { return roi_label.empty() ? nullptr : this; }

  std::optional<Layout> tensor_layout(Size in) const override {
    Layout layout = tensor::output_layout(*this, in);
    layout.batch = roi_label.empty() ? 1 : max_batch;
    return layout;
  }

  std::optional<Matrix3> geometry(const Layout& in, const Layout& out) const override {
    return Matrix3::placing(in.size(), resize::placement(*this, in, out));
  }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    if (roi_label.empty()) return tensor::plan(*this, in, out, executor);
    HIPCV_TRY(tensor::check_size(out));
    return resample::plan_batch(out, executor);
  }
};

const Registration kTensorElement(register_element<Tensor>);

}  // namespace
}  // namespace hipcv::gst
