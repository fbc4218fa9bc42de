// gst-launch-1.0 videotestsrc ! hipcvbalance saturation=0.5 temperature=-25 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/color/grade/grade.hpp"

namespace hipcv::gst {
namespace {

struct Balance final : InPlaceOperatorFor<grade::Balance> {
  static constexpr About kAbout{"hipcvbalance", "GstHipCvBalance", "Colour balance", "Filter/Effect/Video",
                                "Adjusts brightness, contrast, saturation, hue and temperature"};

  static Properties properties() {
    return Properties{
               number("brightness", &Balance::brightness, -1, 1, "Added to luma; 1 is 255 levels"),
               number("contrast", &Balance::contrast, 0, 2, "A factor on luma"),
               number("saturation", &Balance::saturation, 0, 2, "A factor on chroma"),
               number("hue", &Balance::hue, -1, 1, "Turns the colours; 1 is half a turn"),
               number("temperature", &Balance::temperature, -100, 100,
                      "8-bit levels added to red and taken from blue"),
               numbers("matrix", &Balance::matrix,
                       "Applied last: for each of R, G and B, three factors and an offset in 8-bit levels")} +
           roi_properties();
  }
};

const Registration kBalanceElement(register_element<Balance>);

}  // namespace
}  // namespace hipcv::gst
