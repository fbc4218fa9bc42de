// gst-launch-1.0 videotestsrc ! hipcvedges method=scharr scale=0.15 ! fakesink
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/filter/convolve/convolve.hpp"

namespace hipcv::gst {
namespace {

struct Edges final : RoiOperatorFor<convolve::Edges> {
  static constexpr About kAbout{"hipcvedges", "GstHipCvEdges", "Edges", "Filter/Effect/Video",
                                "Shows edges, with a Sobel, Scharr or Laplacian filter"};

  static Properties properties() {
    const GType method =
        enum_type("GstHipCvEdgeMethod",
                  {{"sobel", "Sobel first derivative"},
                   {"scharr", "Scharr first derivative, which responds more evenly to all directions"},
                   {"laplacian", "Second derivative"}});
    const GType direction = enum_type(
        "GstHipCvEdgeDirection", {{"magnitude", "sqrt(dx * dx + dy * dy), or for the Laplacian |dx + dy|"},
                                  {"x", "Absolute horizontal derivative, |dx|"},
                                  {"y", "Absolute vertical derivative, |dy|"}});
    return Properties{choice("method", &Edges::method, method,
                             "Derivative filter. The kernels are OpenCV's, and are not normalised"),
                      choice("direction", &Edges::direction, direction, "Which derivative to output"),
                      number("size", &Edges::size, 3, 7,
                             "Side of the kernel, in pixels: 3, 5 or 7. With method=scharr it must be 3"),
                      number("scale", &Edges::scale, 0, convolve::kMaxFactor,
                             "Multiplies the result. Larger kernels need a small scale: about 0.1 for "
                             "size=5, and 0.006 for size=7")} +
           border_properties() + roi_properties();
  }
};

const Registration kEdgesElement(register_element<Edges>);

}  // namespace
}  // namespace hipcv::gst
