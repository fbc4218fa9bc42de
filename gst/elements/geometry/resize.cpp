// gst-launch-1.0 videotestsrc ! hipcvresize fit=letterbox ! video/x-raw,width=200,height=200 ! fakesink
#include "gst/base/filter.hpp"
#include "gst/elements/geometry/resize_properties.hpp"

namespace hipcv::gst {
namespace {

struct Resize final : Operator, resize::Params {
  static constexpr About kAbout{"hipcvresize", "GstHipCvResize", "Resize", "Filter/Converter/Video/Scaler",
                                "Changes size and pixel format in one pass; boxes follow"};

  static Properties properties() { return resize_properties(); }

  FormatList formats() const override { return resize::kFormats; }

  CapsRule caps_rule() const override {
    return {
        .any_format = true, .sizing = Sizing::scaled, .prefers_square_pixels = fit != resize::Fit::stretch};
  }

  bool is_identity(const Layout& in, const Layout& out) const override {
    return same_pixels(in, out) && resize::placement(*this, in, out) == out.bounds();
  }

  std::optional<Matrix3> geometry(const Layout& in, const Layout& out) const override {
    return Matrix3::placing(in.size(), resize::placement(*this, in, out));
  }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return resize::plan(*this, in, out, executor);
  }
};

const Registration kResizeElement(register_element<Resize>);

}  // namespace
}  // namespace hipcv::gst
