// gst-launch-1.0 videotestsrc ! hipcvmorphology operation=close shape=ellipse size=7 ! fakesink
#include "kernels/filter/morphology/morphology.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Morphology final : RoiOperatorFor<morphology::Params> {
  static constexpr About kAbout{
      "hipcvmorphology", "GstHipCvMorphology", "Morphology", "Filter/Effect/Video",
      "Erodes, dilates, opens or closes the picture, as OpenCV's morphologyEx does"};

  static Properties properties() {
    const GType operation = enum_type("GstHipCvMorphologyOperation",
                                      {{"erode", "Take the darkest value in the neighbourhood"},
                                       {"dilate", "Take the brightest value in the neighbourhood"},
                                       {"open", "Erode, then dilate: removes bright specks"},
                                       {"close", "Dilate, then erode: fills dark gaps"},
                                       {"gradient", "Dilated minus eroded: shows outlines"},
                                       {"tophat", "Input minus opened: shows only the bright specks"},
                                       {"blackhat", "Closed minus input: shows only the dark gaps"}});
    const GType shape =
        enum_type("GstHipCvMorphologyShape",
                  {{"rect", "A square"}, {"cross", "A cross, one pixel thick"}, {"ellipse", "A disc"}});
    return Properties{choice("operation", &Morphology::operation, operation, "Morphological operation"),
                      number("size", &Morphology::size, 1, morphology::kMaxSize,
                             "Width and height of the neighbourhood, in pixels. Must be odd"),
                      choice("shape", &Morphology::shape, shape,
                             "Shape of the neighbourhood, as OpenCV's getStructuringElement makes it"),
                      number("iterations", &Morphology::iterations, 0, morphology::kMaxIterations,
                             "How many times each erosion and dilation is repeated")} +
           border_properties() + roi_properties();
  }
};

const Registration kMorphologyElement(register_element<Morphology>);

}  // namespace
}  // namespace hipcv::gst
