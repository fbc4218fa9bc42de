// gst-launch-1.0 videotestsrc ! hipcvtensor width=224 height=224 mean="<0.485,0.456,0.406>"
//     std="<0.229,0.224,0.225>" ! filesink location=tensors.f32
#include "kernels/tensor/tensor.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/resize_properties.hpp"

namespace hipcv::gst {
namespace {

struct Tensor final : Operator, tensor::Params {
  using Params = tensor::Params;

  static constexpr About kAbout{
      "hipcvtensor", "GstHipCvTensor", "Video to tensor", "Filter/Converter/Video",
      "Converts, resizes and normalises each frame into a dense tensor, in one pass"};

  static Properties properties() {
    const GType axes =
        enum_type("GstHipCvTensorLayout", {{"nchw", "Channels first"}, {"nhwc", "Channels last"}});
    const GType type = enum_type("GstHipCvTensorType", {{"float32", "32-bit floats"},
                                                        {"float16", "16-bit floats"},
                                                        {"uint8", "Unsigned bytes"},
                                                        {"int8", "Signed bytes"}});
    const GType order =
        enum_type("GstHipCvTensorOrder",
                  {{"rgb", "Red, green, blue"}, {"bgr", "Blue, green, red"}, {"gray", "Luma alone"}});
    return Properties{
               number("width", &Params::width, 0, kMaxFrameSide, "The tensor's width (0: the input's)"),
               number("height", &Params::height, 0, kMaxFrameSide, "The tensor's height (0: the input's)"),
               choice("layout", &Params::layout, axes, "The order of the dimensions"),
               choice("type", &Params::type, type, "The type of each number"),
               choice("order", &Params::order, order, "The channels"),
               number("scale", &Params::scale, -G_MAXFLOAT, G_MAXFLOAT,
                      "A number is (v * scale - mean) / std + zero-point, for v from 0 to 255 "
                      "(0: 1/255 for floats and 1 for integers; int8 then also subtracts 128)"),
               numbers("mean", &Params::mean, "One number, or three in the tensor's channel order"),
               numbers("std", &Params::deviation, "One number, or three in the tensor's channel order"),
               number("zero-point", &Params::zero_point, -G_MAXFLOAT, G_MAXFLOAT,
                      "Added last, for quantised models")} +
           resize_properties();
  }

  Status check() const override { return tensor::check(*this); }
  FormatList formats() const override { return tensor::kFormats; }
  std::optional<Layout> tensor_layout(Size in) const override { return tensor::output_layout(*this, in); }

  std::optional<Matrix3> geometry(const Layout& in, const Layout& out) const override {
    return Matrix3::placing(in.size(), resize::placement(*this, in, out));
  }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return tensor::plan(*this, in, out, executor);
  }
};

const Registration kTensorElement(register_element<Tensor>);

}  // namespace
}  // namespace hipcv::gst
