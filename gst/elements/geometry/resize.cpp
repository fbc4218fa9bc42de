// gst-launch-1.0 videotestsrc ! hipcvresize fit=letterbox ! video/x-raw,width=200,height=200 ! fakesink
#include "gst/base/filter.hpp"
#include "gst/elements/geometry/resize_properties.hpp"

namespace hipcv::gst {
namespace {

struct Resize final : Operator, resize::Params {
  static constexpr About kAbout{"hipcvresize", "GstHipCvResize", "Resize", "Filter/Converter/Video/Scaler",
                                "Changes size and pixel format in one pass; boxes follow"};

  static Properties properties() { return resize_properties(); }

  std::string warning() const override { return resize_warning(*this); }

  Output describe_output(const Layout& in, const Layout* out) const override {
    const bool keeps_shape = fit != resize::Fit::stretch;
    Output output{resize::kFormats,
                  {.any_format = true, .sizing = Sizing::scaled, .prefers_square_pixels = keeps_shape}};
    if (out == nullptr) return output;
    const Rect place = resize::placement(*this, in, *out);
    output.is_identity = same_pixels(in, *out) && place == out->bounds();
    output.geometry = Matrix3::placing(in.size(), place);
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(resize::plan(*this, in, out, executor));
  }
};

const Registration kResizeElement(register_element<Resize>);

}  // namespace
}  // namespace hipcv::gst
