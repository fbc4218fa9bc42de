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
               number("brightness", &Balance::brightness, -1, 1,
                      "Offset added to luma, as in videobalance: 1 adds 255 to 8-bit limited-range luma"),
               number("contrast", &Balance::contrast, 0, 2, "Multiplies luma, measured from black"),
               number("saturation", &Balance::saturation, 0, 2, "Multiplies chroma (0 = grey)"),
               number("hue", &Balance::hue, -1, 1, "Rotates the hue: 1 is 180 degrees"),
               number("temperature", &Balance::temperature, -100, 100,
                      "Warms (positive) or cools (negative) the picture, by adding this many 8-bit levels to "
                      "red and subtracting them from blue"),
               numbers(
                   "matrix", &Balance::matrix,
                   "A 3x4 colour matrix, applied after the other controls: 12 numbers, with a row for each "
                   "of R, G and B that holds the weights of R, G and B and an offset in 8-bit levels")} +
           roi_properties();
  }
};

const Registration kBalanceElement(register_element<Balance>);

}  // namespace
}  // namespace hipcv::gst
