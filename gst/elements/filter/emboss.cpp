// gst-launch-1.0 videotestsrc ! hipcvemboss size=5 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/convolve/convolve.hpp"

namespace hipcv::gst {
namespace {

struct Emboss final : RoiOperatorFor<convolve::Emboss> {
  static constexpr About kAbout{"hipcvemboss", "GstHipCvEmboss", "Emboss", "Filter/Effect/Video",
                                "Embosses the picture, so that it looks raised and lit from one corner"};

  static Properties properties() {
    return Properties{
               number(
                   "size", &Emboss::size, 3, 9,
                   "Side of the kernel, in pixels: 3, 5, 7 or 9. The kernels are those of AMD's RPP library"),
               number("strength", &Emboss::strength, 0, 2,
                      "Multiplies the result: 1 leaves flat areas as they are, and 0 gives black")} +
           border_properties() + roi_properties();
  }
};

const Registration kEmbossElement(register_element<Emboss>);

}  // namespace
}  // namespace hipcv::gst
