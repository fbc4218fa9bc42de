// gst-launch-1.0 videotestsrc ! hipcvbilateral diameter=11 sigma-color=80 ! fakesink
#include "kernels/filter/bilateral/bilateral.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Bilateral final : RoiOperatorFor<bilateral::Params> {
  static constexpr About kAbout{"hipcvbilateral", "GstHipCvBilateral", "Bilateral filter",
                                "Filter/Effect/Video",
                                "Smooths noise while keeping edges sharp, with a bilateral filter"};

  static Properties properties() {
    return Properties{
               number(
                   "diameter", &Bilateral::diameter, 0, bilateral::kMaxDiameter,
                   "Diameter of the neighbourhood, in pixels. Must be odd (0 = 3 * sigma-space, made odd)"),
               number("sigma-color", &Bilateral::sigma_color, 0, bilateral::kMaxSigma,
                      "How much two pixels may differ in colour and still be mixed, as a standard deviation "
                      "in 8-bit levels (0 is taken as 1)"),
               number("sigma-space", &Bilateral::sigma_space, 0, bilateral::kMaxSigma,
                      "How far apart two pixels may be and still be mixed, as a standard deviation in pixels "
                      "(0 is taken as 1)")} +
           border_properties() + roi_properties();
  }
};

const Registration kBilateralElement(register_element<Bilateral>);

}  // namespace
}  // namespace hipcv::gst
