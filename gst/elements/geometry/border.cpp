// gst-launch-1.0 videotestsrc ! hipcvborder top=30 left=50 border=reflect ! fakesink
#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/geometry/window/window.hpp"

namespace hipcv::gst {
namespace {

struct AddBorder final : Operator, BorderParams {
  static constexpr About kAbout{"hipcvborder", "GstHipCvBorder", "Border", "Filter/Effect/Video",
                                "Adds a coloured, repeated or mirrored border; boxes follow"};

  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;

  static Properties properties() {
    return Properties{number("top", &AddBorder::top, 0, kMaxFrameSide, "Rows to add above"),
                      number("bottom", &AddBorder::bottom, 0, kMaxFrameSide, "Rows to add below"),
                      number("left", &AddBorder::left, 0, kMaxFrameSide, "Columns to add on the left"),
                      number("right", &AddBorder::right, 0, kMaxFrameSide, "Columns to add on the right")} +
           border_properties();
  }

  bool adds_nothing() const { return (top | bottom | left | right) == 0; }
  window::Params origin() const { return {{border, border_color}, -left, -top}; }

  FormatList formats() const override { return window::kFormats; }
  CapsRule caps_rule() const override { return {.sizing = adds_nothing() ? Sizing::kept : Sizing::set}; }
  Size output_size(Size in, double /*pixel_aspect*/) const override {
    return {in.width + left + right, in.height + top + bottom};
  }
  Size input_size(Size out) const override { return {out.width - left - right, out.height - top - bottom}; }
  bool is_identity(const Layout& /*in*/, const Layout& /*out*/) const override { return adds_nothing(); }

  std::optional<Matrix3> geometry(const Layout& in, const Layout& /*out*/) const override {
    return window::geometry(origin(), in);
  }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    HIPCV_TRY(check_frame_size(output_size(in.size(), 1), "top, bottom, left and right"));
    return window::plan(origin(), in, out, executor);
  }
};

const Registration kBorderElement(register_element<AddBorder>);

}  // namespace
}  // namespace hipcv::gst
