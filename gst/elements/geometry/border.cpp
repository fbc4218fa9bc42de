// gst-launch-1.0 videotestsrc ! hipcvborder top=30 left=50 border=reflect ! fakesink
#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"
#include "kernels/geometry/window/window.hpp"

namespace hipcv::gst {
namespace {

struct AddBorder final : Operator, BorderParams {
  static constexpr About kAbout{"hipcvborder", "GstHipCvBorder", "Border", "Filter/Effect/Video",
                                "Adds a coloured, repeated or mirrored border around the picture"};

  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;

  static Properties properties() {
    return Properties{number("top", &AddBorder::top, 0, kMaxFrameSide, "Pixels to add at the top"),
                      number("bottom", &AddBorder::bottom, 0, kMaxFrameSide, "Pixels to add at the bottom"),
                      number("left", &AddBorder::left, 0, kMaxFrameSide, "Pixels to add on the left"),
                      number("right", &AddBorder::right, 0, kMaxFrameSide, "Pixels to add on the right")} +
           border_properties();
  }

  Size size_for(const Layout& in) const { return {in.width + left + right, in.height + top + bottom}; }
  window::Params origin() const { return {{border, border_color}, -left, -top}; }

  Output describe_output(const Layout& in, const Layout* /*out*/) const override {
    const bool adds_nothing = (top | bottom | left | right) == 0;
    return {.formats = window::kFormats,
            .caps = {.sizing = adds_nothing ? Sizing::kept : Sizing::set},
            .added_width = left + right,
            .added_height = top + bottom,
            .border = border,
            .size = size_for(in),
            .is_identity = adds_nothing,
            .geometry = window::geometry(origin(), in)};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    HIPCV_TRY(check_frame_size(size_for(in), "top, bottom, left and right"));
    return make_processor(window::plan(origin(), in, out, executor));
  }
};

const Registration kBorderElement(register_element<AddBorder>);

}  // namespace
}  // namespace hipcv::gst
