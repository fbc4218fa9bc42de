// gst-launch-1.0 videotestsrc ! hipcvcomposite name=c x=190 y=140 alpha=0.7 ! fakesink videotestsrc
// num-buffers=1 ! video/x-raw,width=120,height=90 ! c.foreground
#include "kernels/draw/composite/composite.hpp"

#include "gst/base/mixer.hpp"

namespace hipcv::gst {
namespace {

struct Composite final : JointOperator, composite::Params {
  static constexpr About kAbout{"hipcvcomposite", "GstHipCvComposite", "Composite",
                                "Filter/Editor/Video/Compositor",
                                "Lays a foreground over a background, through a mask or its own alpha"};

  static Properties properties() {
    return {number("alpha", &Params::alpha, 0, 1, "The foreground's opacity"),
            number("x", &Params::x, -kMaxFrameSide, kMaxFrameSide, "Where the foreground's left edge is"),
            number("y", &Params::y, -kMaxFrameSide, kMaxFrameSide, "Where the foreground's top edge is")};
  }

  bool sets_up_each_frame() const override { return true; }

  std::vector<Inlet> inlets() const override {
    return {{"background", composite::kFormats},
            {"foreground", composite::kForegroundFormats},
            {"mask", composite::kMaskFormats, true}};
  }

  Status check_sizes(std::span<const Layout> in) const override {
    if (in.size() <= 2 || in[2].size() == in[1].size()) return {};
    return fail("the mask is ", in[2].width, "x", in[2].height, ", but must have the foreground's size, ",
                in[1].width, "x", in[1].height);
  }

  std::optional<Rect> placement(Size /*first*/, Size second) const override {
    return alpha > 0 ? std::optional(Rect{x, y, second.width, second.height}) : std::nullopt;
  }

  Planned plan(std::span<const Layout> in, const Executor& executor) const override {
    return as_kernel(
        composite::plan(in[0], in[1], in.size() > 2 ? std::optional(in[2]) : std::nullopt, executor));
  }

  Effect begin_frame(Kernel& kernel, std::span<const Operand> inputs) const override {
    return static_cast<composite::Compositor&>(kernel).place(*this, inputs[1].serial) ? Effect::in_place
                                                                                      : Effect::none;
  }
};

const Registration kCompositeElement(register_element<Composite>);

}  // namespace
}  // namespace hipcv::gst
