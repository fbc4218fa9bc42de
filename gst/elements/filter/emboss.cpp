// gst-launch-1.0 videotestsrc ! hipcvemboss size=5 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/convolve/convolve.hpp"

namespace hipcv::gst {
namespace {

struct Emboss final : RoiOperatorFor<convolve::Emboss> {
  static constexpr About kAbout{"hipcvemboss", "GstHipCvEmboss", "Emboss", "Filter/Effect/Video",
                                "Makes the picture look raised, and lit from one corner"};

  static Properties properties() {
    return Properties{number("size", &Emboss::size, 3, 9, "The side of the kernel: 3, 5, 7 or 9"),
                      number("strength", &Emboss::strength, 0, 2, "A factor on the result")} +
           border_properties() + roi_properties();
  }
};

const Registration kEmbossElement(register_element<Emboss>);

}  // namespace
}  // namespace hipcv::gst
