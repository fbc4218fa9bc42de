// gst-launch-1.0 videotestsrc ! hipcvlinear gain=-1 offset=255 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/color/grade/grade.hpp"

namespace hipcv::gst {
namespace {

struct Linear final : InPlaceOperatorFor<grade::Linear> {
  static constexpr About kAbout{
      "hipcvlinear", "GstHipCvLinear", "Linear", "Filter/Effect/Video",
      "Applies a gain and an offset to R, G and B, for exposure, contrast, white balance or a negative"};

  static Properties properties() {
    constexpr double kLimit = grade::kMaxFactor;
    return Properties{number("gain", &Linear::gain, -kLimit, kLimit,
                             "Multiplies R, G and B: 2 is one stop more exposure"),
                      number("offset", &Linear::offset, -kLimit, kLimit,
                             "Added to R, G and B after the gain, in 8-bit levels"),
                      numbers("channel-gain", &Linear::channel_gain,
                              "Gains for single channels, as <R,G,B>, which are multiplied by gain"),
                      numbers("channel-offset", &Linear::channel_offset,
                              "Offsets for single channels, as <R,G,B>, which are added to offset")} +
           roi_properties();
  }
};

const Registration kLinearElement(register_element<Linear>);

}  // namespace
}  // namespace hipcv::gst
