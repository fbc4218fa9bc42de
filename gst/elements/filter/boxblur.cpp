// gst-launch-1.0 videotestsrc ! hipcvboxblur size=9 ! fakesink
#include "kernels/filter/boxblur/boxblur.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct BoxBlur final : RoiOperatorFor<boxblur::Params> {
  static constexpr About kAbout{"hipcvboxblur", "GstHipCvBoxBlur", "Box blur", "Filter/Effect/Video",
                                "Blurs by replacing each pixel with the mean of a square around it"};

  static Properties properties() {
    return Properties{number(
               "size", &BoxBlur::size, 1, boxblur::kMaxSize,
               "Side of the square, in pixels. Must be odd. From 13 up, the cost hardly grows with it")} +
           border_properties() + roi_properties();
  }
};

const Registration kBoxBlurElement(register_element<BoxBlur>);

}  // namespace
}  // namespace hipcv::gst
