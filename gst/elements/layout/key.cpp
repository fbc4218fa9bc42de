// gst-launch-1.0 videotestsrc ! hipcvkey key-color=0xffe06030 similarity=0.4 spill=0
//     ! hipcvmix background=checker ! fakesink
#include "kernels/color/key/key.hpp"

#include "gst/base/filter.hpp"

namespace hipcv::gst {
namespace {

struct ChromaKey final : Operator, key::Params {
  static constexpr About kAbout{"hipcvkey", "GstHipCvKey", "Chroma key", "Filter/Effect/Video",
                                "Makes a green or blue screen transparent, and removes its spill"};

  static Properties properties() {
    return {
        color("key-color", &Params::key_color, "The screen's colour, as 0xAARRGGBB. Its alpha is not used"),
        number("similarity", &Params::similarity, 0, 1,
               "How much duller than key-color, or how far from its hue, a wholly transparent pixel may be"),
        number("smoothness", &Params::smoothness, 0, 1,
               "How much further a pixel is still partly transparent"),
        number("spill", &Params::spill, 0, 1, "How much of the screen's light is taken out of what stays")};
  }

  Status check() const override { return key::check(*this); }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {key::kFormats, {.any_format = true, .needs_alpha = true}};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(key::plan(*this, in, out, executor));
  }
};

const Registration kKeyElement(register_element<ChromaKey>);

}  // namespace
}  // namespace hipcv::gst
