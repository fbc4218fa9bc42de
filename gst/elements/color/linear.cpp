// gst-launch-1.0 videotestsrc ! hipcvlinear gain=-1 offset=255 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/color/grade/grade.hpp"

namespace hipcv::gst {
namespace {

struct Linear final : InPlaceOperatorFor<grade::Linear> {
  static constexpr About kAbout{
      "hipcvlinear", "GstHipCvLinear", "Linear", "Filter/Effect/Video",
      "Multiplies and adds to R, G and B: brightness, contrast, exposure or a negative"};

  static Properties properties() {
    constexpr double kLimit = grade::kMaxFactor;
    return Properties{number("gain", &Linear::gain, -kLimit, kLimit, "A factor on R, G and B"),
                      number("offset", &Linear::offset, -kLimit, kLimit, "Then added, in 8-bit levels"),
                      numbers("channel-gain", &Linear::channel_gain, "Further factors: <R,G,B>"),
                      numbers("channel-offset", &Linear::channel_offset, "Further offsets: <R,G,B>")} +
           roi_properties();
  }
};

const Registration kLinearElement(register_element<Linear>);

}  // namespace
}  // namespace hipcv::gst
