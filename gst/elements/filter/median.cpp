// gst-launch-1.0 videotestsrc ! hipcvmedian size=7 ! fakesink
#include "kernels/filter/median/median.hpp"
#include "gst/base/roi_operator.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Median final : RoiOperatorFor<median::Params> {
  static constexpr About kAbout{
      "hipcvmedian", "GstHipCvMedian", "Median", "Filter/Effect/Video",
      "Removes speckle noise by replacing each sample with the median of a square around it"};

  static Properties properties() {
    return Properties{number("size", &Median::size, 1, median::kMaxSize,
                             "Side of the square, in pixels. Must be odd. Sizes above 5 need an 8-bit "
                             "format, and sizes above 7 are about ten times slower")} +
           border_properties() + roi_properties();
  }

  bool needs_8_bits() const override { return size > median::kMaxDeepSize; }
};

const Registration kMedianElement(register_element<Median>);

}  // namespace
}  // namespace hipcv::gst
