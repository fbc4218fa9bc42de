// gst-launch-1.0 videotestsrc ! hipcvequalize method=clahe clip-limit=4 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/analysis/histogram/histogram.hpp"

namespace hipcv::gst {
namespace {

struct Equalize final : InPlaceOperatorFor<histogram::Equalize> {
  static constexpr About kAbout{"hipcvequalize", "GstHipCvEqualize", "Equalise", "Filter/Effect/Video",
                                "Spreads brightness evenly, over the frame or tile by tile"};

  static Properties properties() {
    const GType method = enum_type(
        "GstHipCvEqualizeMethod",
        {{"global", "One curve for the frame"}, {"clahe", "A curve for each tile, with limited contrast"}});
    return Properties{choice("method", &Equalize::method, method, "Over what"),
                      number("clip-limit", &Equalize::clip_limit, 0, 65536,
                             "For clahe: about how many times contrast may grow (0: no limit)"),
                      number("tiles", &Equalize::tiles, 1, histogram::kMaxTiles,
                             "For clahe: how many along each side"),
                      number("smoothing", &Equalize::smoothing, 0, 1,
                             "Against flicker: the share of the last frame's curve in this one's")} +
           roi_properties();
  }

  Status check_params() const override {
    if (smoothing == 0 || roi_label.empty()) return {};
    return fail("smoothing and roi-label are both set, but a detection has no last frame's curve");
  }
};

const Registration kEqualizeElement(register_element<Equalize>);

}  // namespace
}  // namespace hipcv::gst
