// gst-launch-1.0 videotestsrc ! hipcvgamma gamma=1.8 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/color/curves/curves.hpp"

namespace hipcv::gst {
namespace {

struct Gamma final : InPlaceOperatorFor<curves::Gamma> {
  static constexpr About kAbout{"hipcvgamma", "GstHipCvGamma", "Gamma", "Filter/Effect/Video",
                                "Brightens or darkens the middle tones"};

  static Properties properties() {
    return Properties{
               number("gamma", &Gamma::gamma, 0.01, 10, "Above 1 brightens: the exponent is 1/gamma")} +
           roi_properties();
  }
};

const Registration kGammaElement(register_element<Gamma>);

}  // namespace
}  // namespace hipcv::gst
