// gst-launch-1.0 videotestsrc ! hipcvequalize method=clahe clip-limit=4 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/analysis/histogram/histogram.hpp"

namespace hipcv::gst {
namespace {

struct Equalize final : InPlaceOperatorFor<histogram::Equalize> {
  static constexpr About kAbout{
      "hipcvequalize", "GstHipCvEqualize", "Equalise", "Filter/Effect/Video",
      "Raises contrast by histogram equalisation, over the whole frame or locally (CLAHE)"};

  static Properties properties() {
    const GType method =
        enum_type("GstHipCvEqualizeMethod",
                  {{"global", "One tone curve for the whole frame, as OpenCV's equalizeHist"},
                   {"clahe", "A contrast-limited tone curve for each tile, as OpenCV's CLAHE"}});
    return Properties{
               choice("method", &Equalize::method, method, "Equalisation method"),
               number(
                   "clip-limit", &Equalize::clip_limit, 0, 65536,
                   "With method=clahe: roughly the largest factor by which contrast may grow (0 = no limit)"),
               number("tiles", &Equalize::tiles, 1, histogram::kMaxTiles,
                      "With method=clahe: the number of tiles along each side of the frame (at most 16 for "
                      "GRAY16_LE)"),
               number("smoothing", &Equalize::smoothing, 0, 1,
                      "Reduces flicker: the weight of the previous frame's tone curve in this frame's. "
                      "Cannot be used with roi-label")} +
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
