// gst-launch-1.0 videotestsrc ! hipcvlut location=look.cube ! fakesink
#include "common/files/cube.hpp"
#include "gst/base/roi_operator.hpp"
#include "kernels/color/recolor/recolor.hpp"

namespace hipcv::gst {
namespace {

struct Lut final : RoiOperator {
  static constexpr About kAbout{"hipcvlut", "GstHipCvLut", "Look-up table", "Filter/Effect/Video",
                                "Grades colours with a 1D or 3D look-up table from a .cube file"};

  std::string location;
  double strength = 1;
  std::shared_ptr<const recolor::Lut> tables;  ///< Only the copy from loaded() has these

  static Properties properties() {
    return Properties{text("location", &Lut::location, "Path of the .cube file"),
                      number("strength", &Lut::strength, 0, 1,
                             "Mix between the input's colours (0) and the graded ones (1)")} +
           roi_properties();
  }

  Result<std::shared_ptr<const Operator>> loaded(const Layout& /*in*/, const Layout& /*out*/) const override {
    if (location.empty() || tables) return nullptr;
    auto ready = std::make_shared<Lut>(*this);
    const auto read = lut::read_cube(location);
    HIPCV_TRY(read);
    ready->tables = *read;
    return ready;
  }

  bool is_idle() const override { return location.empty() || strength == 0; }
  bool can_work_in_place() const override { return true; }

  PlannedRoi plan_kernel(const Layout& layout, const Executor& executor) const override {
    return recolor::plan({.lut = tables.get(), .strength = strength}, layout, executor);
  }
};

const Registration kLutElement(register_element<Lut>);

}  // namespace
}  // namespace hipcv::gst
