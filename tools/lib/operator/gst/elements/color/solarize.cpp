// gst-launch-1.0 videotestsrc ! hipcvsolarize level=100 ! fakesink
#include "kernels/color/solarize/solarize.hpp"

#include "gst/base/roi_operator.hpp"

namespace hipcv::gst {
namespace {

struct Solarize final : InPlaceOperatorFor<solarize::Params> {
  static constexpr About kAbout{"hipcvsolarize", "GstHipCvSolarize", "Solarize", "Filter/Effect/Video",
                                "Turns the bright tones into their negatives"};

  static Properties properties() {
    return Properties{number("level", &Solarize::level, 0, 255, "Samples above this change; 255 is white")} +
           roi_properties();
  }
};

const Registration kSolarizeElement(register_element<Solarize>);

}  // namespace
}  // namespace hipcv::gst
