// gst-launch-1.0 videotestsrc ! hipcvbilateral diameter=11 sigma-color=80 ! fakesink
#include "kernels/filter/bilateral/bilateral.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Bilateral final : RoiOperatorFor<bilateral::Params> {
  static constexpr About kAbout{"hipcvbilateral", "GstHipCvBilateral", "Bilateral filter",
                                "Filter/Effect/Video", "Smooths noise and keeps edges"};

  static Properties properties() {
    return Properties{number("diameter", &Bilateral::diameter, 0, bilateral::kMaxDiameter,
                             "Of the disc round each pixel, which is odd (0: from sigma-space)"),
                      number("sigma-color", &Bilateral::sigma_color, 0, bilateral::kMaxSigma,
                             "How unlike two pixels may be and still mix, in 8-bit levels"),
                      number("sigma-space", &Bilateral::sigma_space, 0, bilateral::kMaxSigma,
                             "How far apart two pixels may be and still mix")} +
           border_properties() + roi_properties();
  }
};

const Registration kBilateralElement(register_element<Bilateral>);

}  // namespace
}  // namespace hipcv::gst
