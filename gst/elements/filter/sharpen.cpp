// gst-launch-1.0 videotestsrc ! hipcvsharpen amount=2.5 threshold=4 ! fakesink
#include "kernels/filter/sharpen/sharpen.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Sharpen final : RoiOperatorFor<sharpen::Params> {
  static constexpr About kAbout{"hipcvsharpen", "GstHipCvSharpen", "Sharpen", "Filter/Effect/Video",
                                "Sharpens with an unsharp mask"};

  static Properties properties() {
    return Properties{
               number("amount", &Sharpen::amount, 0, sharpen::kMaxAmount, "How much of the detail to add"),
               number("sigma", &Sharpen::sigma, 0, gaussian::kMaxSigma, "The scale of the detail, in pixels"),
               number("threshold", &Sharpen::threshold, 0, 255,
                      "Detail fainter than this many 8-bit levels is left alone")} +
           border_properties() + roi_properties();
  }
};

const Registration kSharpenElement(register_element<Sharpen>);

}  // namespace
}  // namespace hipcv::gst
