// gst-launch-1.0 videotestsrc ! hipcvgaussian sigma=2.5 ! fakesink
#include "kernels/filter/gaussian/gaussian.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Gaussian final : RoiOperatorFor<gaussian::Params> {
  static constexpr About kAbout{"hipcvgaussian", "GstHipCvGaussian", "Gaussian blur", "Filter/Effect/Video",
                                "Applies a Gaussian blur"};

  static Properties properties() {
    return Properties{
               number(
                   "sigma", &Gaussian::sigma, 0, gaussian::kMaxSigma,
                   "Standard deviation of the blur, in pixels (0 = 0.15 * (size - 3) + 0.8, as in OpenCV)"),
               number(
                   "size", &Gaussian::size, 0, gaussian::kMaxSize,
                   "Side of the kernel, in pixels. Must be odd (0 = 6 * sigma + 1, rounded and made odd)")} +
           border_properties() + roi_properties();
  }
};

const Registration kGaussianElement(register_element<Gaussian>);

}  // namespace
}  // namespace hipcv::gst
