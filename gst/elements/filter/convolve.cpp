// gst-launch-1.0 videotestsrc ! hipcvconvolve kernel="<-1,0,1>" kernel-width=3 offset=128 ! fakesink
#include "kernels/filter/convolve/convolve.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Convolve final : RoiOperatorFor<convolve::Params> {
  static constexpr About kAbout{"hipcvconvolve", "GstHipCvConvolve", "Convolve", "Filter/Effect/Video",
                                "Filters with a kernel of your own"};

  static Properties properties() {
    constexpr double kLimit = convolve::kMaxFactor;
    return Properties{numbers("kernel", &Convolve::kernel,
                              "The weights, row by row; each side is odd, and at most 15"),
                      number("kernel-width", &Convolve::kernel_width, 0, convolve::kMaxSide,
                             "How many weights a row has (0: the kernel is square)"),
                      number("scale", &Convolve::scale, -kLimit, kLimit, "A factor on the sum"),
                      number("offset", &Convolve::offset, -kLimit, kLimit, "Then added, in 8-bit levels")} +
           border_properties() + roi_properties();
  }
};

const Registration kConvolveElement(register_element<Convolve>);

}  // namespace
}  // namespace hipcv::gst
