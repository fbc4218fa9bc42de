// gst-launch-1.0 videotestsrc ! hipcvgamma gamma=1.8 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/color/curves/curves.hpp"

namespace hipcv::gst {
namespace {

struct Gamma final : InPlaceOperatorFor<curves::Gamma> {
  static constexpr About kAbout{"hipcvgamma", "GstHipCvGamma", "Gamma", "Filter/Effect/Video",
                                "Brightens or darkens the midtones with a gamma curve"};

  static Properties properties() {
    return Properties{number("gamma", &Gamma::gamma, 0.01, 10,
                             "Each value v, from 0 at black to 1 at white, becomes v^(1/gamma), so a gamma "
                             "above 1 brightens")} +
           roi_properties();
  }
};

const Registration kGammaElement(register_element<Gamma>);

}  // namespace
}  // namespace hipcv::gst
