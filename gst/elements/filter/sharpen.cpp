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
               number("amount", &Sharpen::amount, 0, sharpen::kMaxAmount,
                      "Strength of the sharpening: the result is input + amount * (input - blurred input)"),
               number("sigma", &Sharpen::sigma, 0, gaussian::kMaxSigma,
                      "Standard deviation of the Gaussian blur, in pixels. Larger values sharpen coarser "
                      "detail"),
               number("threshold", &Sharpen::threshold, 0, 255,
                      "Samples that differ from the blurred input by less than this many 8-bit levels are "
                      "left alone, so that noise is not sharpened")} +
           border_properties() + roi_properties();
  }
};

const Registration kSharpenElement(register_element<Sharpen>);

}  // namespace
}  // namespace hipcv::gst
