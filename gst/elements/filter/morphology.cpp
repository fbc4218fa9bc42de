// gst-launch-1.0 videotestsrc ! hipcvmorphology operation=close shape=ellipse size=7 ! fakesink
#include "kernels/filter/morphology/morphology.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Morphology final : RoiOperatorFor<morphology::Params> {
  static constexpr About kAbout{"hipcvmorphology", "GstHipCvMorphology", "Morphology", "Filter/Effect/Video",
                                "Erodes, dilates, opens or closes"};

  static Properties properties() {
    const GType operation =
        enum_type("GstHipCvMorphologyOperation", {{"erode", "The darkest under the shape"},
                                                  {"dilate", "The brightest under the shape"},
                                                  {"open", "Erode, then dilate: removes bright specks"},
                                                  {"close", "Dilate, then erode: fills dark gaps"},
                                                  {"gradient", "Dilated less eroded: outlines"},
                                                  {"tophat", "The input less opened: the bright specks"},
                                                  {"blackhat", "Closed less the input: the dark gaps"}});
    const GType shape =
        enum_type("GstHipCvMorphologyShape",
                  {{"rect", "A square"}, {"cross", "A row and a column"}, {"ellipse", "A disc"}});
    return Properties{choice("operation", &Morphology::operation, operation, "What to do"),
                      number("size", &Morphology::size, 1, morphology::kMaxSize,
                             "The side of the shape, which is odd"),
                      choice("shape", &Morphology::shape, shape, "Which pixels round each one count"),
                      number("iterations", &Morphology::iterations, 0, morphology::kMaxIterations,
                             "How many times each erosion and dilation is done")} +
           border_properties() + roi_properties();
  }
};

const Registration kMorphologyElement(register_element<Morphology>);

}  // namespace
}  // namespace hipcv::gst
