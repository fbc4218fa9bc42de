// gst-launch-1.0 videotestsrc ! hipcvconvert ! video/x-raw,format=GRAY8 ! hipcvthreshold method=otsu
//     ! fakesink
#include "kernels/filter/threshold/threshold.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"

namespace hipcv::gst {
namespace {

struct Threshold final : RoiOperatorFor<threshold::Params> {
  static constexpr About kAbout{
      "hipcvthreshold", "GstHipCvThreshold", "Threshold", "Filter/Effect/Video",
      "Separates bright pixels from dark ones, with a fixed, automatic (Otsu) or locally adaptive threshold"};

  static Properties properties() {
    const GType type = enum_type("GstHipCvThresholdType",
                                 {{"binary", "max-value above the threshold, and black elsewhere"},
                                  {"binary-inv", "Black above the threshold, and max-value elsewhere"},
                                  {"trunc", "Limited to the threshold"},
                                  {"tozero", "Unchanged above the threshold, and black elsewhere"},
                                  {"tozero-inv", "Black above the threshold, and unchanged elsewhere"}});
    const GType method =
        enum_type("GstHipCvThresholdMethod",
                  {{"fixed", "Use the threshold property"},
                   {"otsu", "Choose the value that best splits each frame's histogram (Otsu's method)"},
                   {"mean", "Use the rounded mean around each pixel, minus offset"},
                   {"gaussian", "Use the rounded Gaussian-weighted mean around each pixel, minus offset"}});
    return Properties{
               choice("type", &Threshold::type, type, "What each sample becomes"),
               choice("method", &Threshold::method, method, "How the threshold is chosen"),
               number("threshold", &Threshold::threshold, 0, 255,
                      "With method=fixed: the threshold, from 0 (black) to 255 (white) at any bit depth"),
               number(
                   "max-value", &Threshold::max_value, 0, 255,
                   "With type=binary or binary-inv: the bright output value, from 0 (black) to 255 (white)"),
               number("size", &Threshold::size, 1, boxblur::kMaxSize,
                      "With method=mean or gaussian: the side of the window, in pixels. Must be odd"),
               number("offset", &Threshold::offset, -255, 255,
                      "With method=mean or gaussian: how far the threshold is below the local mean, in 8-bit "
                      "levels")} +
           border_properties() + roi_properties();
  }

  bool can_work_in_place() const override { return threshold::can_work_in_place(*this); }
};

const Registration kThresholdElement(register_element<Threshold>);

}  // namespace
}  // namespace hipcv::gst
