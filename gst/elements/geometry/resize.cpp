// gst-launch-1.0 videotestsrc ! hipcvresize fit=letterbox ! video/x-raw,width=200,height=200 ! fakesink
#include "gst/elements/geometry/resize_operator.hpp"

namespace hipcv::gst {
namespace {

struct Resize final : ResizeOperator {
  static constexpr About kAbout{"hipcvresize", "GstHipCvResize", "Resize", "Filter/Converter/Video/Scaler",
                                "Scales and converts video in one pass, with defaults that match OpenCV's "
                                "resize, as models expect. For viewing, use hipcvconvertscale"};

  static Properties properties() { return resize_properties(); }
};

const Registration kResizeElement(register_element<Resize>);

}  // namespace
}  // namespace hipcv::gst
