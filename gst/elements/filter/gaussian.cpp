// gst-launch-1.0 videotestsrc ! hipcvgaussian sigma=2.5 ! fakesink
#include "kernels/filter/gaussian/gaussian.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Gaussian final : RoiOperatorFor<gaussian::Params> {
  static constexpr About kAbout{"hipcvgaussian", "GstHipCvGaussian", "Gaussian blur", "Filter/Effect/Video",
                                "Blurs with a Gaussian"};

  static Properties properties() {
    return Properties{number("sigma", &Gaussian::sigma, 0, gaussian::kMaxSigma,
                             "The standard deviation, in pixels (0: from size)"),
                      number("size", &Gaussian::size, 0, gaussian::kMaxSize,
                             "The side of the window, which is odd (0: from sigma)")} +
           border_properties() + roi_properties();
  }
};

const Registration kGaussianElement(register_element<Gaussian>);

}  // namespace
}  // namespace hipcv::gst
