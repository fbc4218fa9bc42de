// gst-launch-1.0 videotestsrc ! hipcvedges method=scharr scale=0.15 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/convolve/convolve.hpp"

namespace hipcv::gst {
namespace {

struct Edges final : RoiOperatorFor<convolve::Edges> {
  static constexpr About kAbout{"hipcvedges", "GstHipCvEdges", "Edges", "Filter/Effect/Video",
                                "Shows how fast brightness changes"};

  static Properties properties() {
    const GType method = enum_type("GstHipCvEdgeMethod", {{"sobel", "Sobel's first derivative"},
                                                          {"scharr", "Scharr's, which favours no direction"},
                                                          {"laplacian", "The second derivative"}});
    const GType direction =
        enum_type("GstHipCvEdgeDirection",
                  {{"magnitude", "Both"}, {"x", "From left to right"}, {"y", "From top to bottom"}});
    return Properties{
               choice("method", &Edges::method, method, "The derivative"),
               choice("direction", &Edges::direction, direction, "Along which axis"),
               number("size", &Edges::size, 3, 7, "The side of the kernel: 3, 5 or 7; only 3 for scharr"),
               number("scale", &Edges::scale, 0, convolve::kMaxFactor, "A factor on the result")} +
           border_properties() + roi_properties();
  }
};

const Registration kEdgesElement(register_element<Edges>);

}  // namespace
}  // namespace hipcv::gst
