// gst-launch-1.0 videotestsrc ! hipcvconvertscale ! video/x-raw,height=120 ! fakesink
#include "gst/elements/geometry/resize_operator.hpp"

namespace hipcv::gst {
namespace {

struct ConvertScale final : ResizeOperator {
  static constexpr About kAbout{"hipcvconvertscale", "GstHipCvConvertScale", "Convert and scale",
                                "Filter/Converter/Video/Scaler/Colorspace",
                                "Converts, scales and tone-maps video in one pass, with defaults that suit "
                                "viewing. It replaces videoconvertscale"};

  ConvertScale() { static_cast<resize::Params&>(*this) = for_viewing(); }

  static Properties properties() {
    return resize_properties() + Properties{flag("add-borders", &ResizeOperator::adds_borders,
                                                 "With fit=letterbox: add bars to keep the display aspect "
                                                 "ratio (false = stretch the picture)")};
  }
};

const Registration kConvertScaleElement(register_element<ConvertScale>);

}  // namespace
}  // namespace hipcv::gst
