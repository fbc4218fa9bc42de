// gst-launch-1.0 videotestsrc ! hipcvconvolve kernel="<-1,0,1>" kernel-width=3 offset=128 ! fakesink
#include "kernels/filter/convolve/convolve.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Convolve final : RoiOperatorFor<convolve::Params> {
  static constexpr About kAbout{
      "hipcvconvolve", "GstHipCvConvolve", "Convolve", "Filter/Effect/Video",
      "Filters with a custom kernel: the result is scale * (weighted sum) + offset"};

  static Properties properties() {
    constexpr double kLimit = convolve::kMaxFactor;
    return Properties{numbers("kernel", &Convolve::kernel,
                              "The weights, row by row. The width and height must be odd, and at most 15. As "
                              "in OpenCV's filter2D, the kernel is not mirrored"),
                      number("kernel-width", &Convolve::kernel_width, 0, convolve::kMaxSide,
                             "Number of weights in each row of the kernel (0 = the kernel is square)"),
                      number("scale", &Convolve::scale, -kLimit, kLimit,
                             "Multiplies the weighted sum. Small whole-number weights are fastest, so put a "
                             "common fraction here"),
                      number("offset", &Convolve::offset, -kLimit, kLimit,
                             "Added to the result after scale, in 8-bit levels")} +
           border_properties() + roi_properties();
  }
};

const Registration kConvolveElement(register_element<Convolve>);

}  // namespace
}  // namespace hipcv::gst
