// gst-launch-1.0 videotestsrc ! hipcvconvert ! video/x-raw,format=GRAY8 ! hipcvthreshold method=otsu
//     ! fakesink
#include "kernels/filter/threshold/threshold.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"

namespace hipcv::gst {
namespace {

struct Threshold final : RoiOperatorFor<threshold::Params> {
  static constexpr About kAbout{"hipcvthreshold", "GstHipCvThreshold", "Threshold", "Filter/Effect/Video",
                                "Splits bright from dark, at a fixed, automatic or local level"};

  static Properties properties() {
    const GType type = enum_type("GstHipCvThresholdType", {{"binary", "max-value; black"},
                                                           {"binary-inv", "Black; max-value"},
                                                           {"trunc", "The level; unchanged"},
                                                           {"tozero", "Unchanged; black"},
                                                           {"tozero-inv", "Black; unchanged"}});
    const GType method =
        enum_type("GstHipCvThresholdMethod", {{"fixed", "The threshold property"},
                                              {"otsu", "Whichever best splits each frame's histogram"},
                                              {"mean", "The mean round each pixel"},
                                              {"gaussian", "The Gaussian mean round each pixel"}});
    return Properties{
               choice("type", &Threshold::type, type,
                      "What samples above the level become, and what the others do"),
               choice("method", &Threshold::method, method, "Where the level comes from"),
               number("threshold", &Threshold::threshold, 0, 255,
                      "The fixed level, from 0 (black) to 255 (white)"),
               number("max-value", &Threshold::max_value, 0, 255,
                      "The bright result of binary and binary-inv"),
               number("size", &Threshold::size, 1, boxblur::kMaxSize,
                      "The side of the local mean's window, which is odd"),
               number("offset", &Threshold::offset, -255, 255, "How far under the local mean the level is")} +
           border_properties() + roi_properties();
  }

  bool can_work_in_place() const override { return threshold::can_work_in_place(*this); }
};

const Registration kThresholdElement(register_element<Threshold>);

}  // namespace
}  // namespace hipcv::gst
