// gst-launch-1.0 videotestsrc ! hipcvcomposite name=c x=190 y=140 alpha=0.7 ! fakesink
//     videotestsrc num-buffers=1 ! video/x-raw,width=120,height=90 ! c.foreground
#include "kernels/draw/composite/composite.hpp"

#include "gst/base/mixer.hpp"
#include "gst/elements/color/convert_properties.hpp"

namespace hipcv::gst {
namespace {

struct CompositeProcessor final : ProcessorWith<const composite::Overlay&> {
  composite::Params params;
  std::uint64_t serial = 0;

  Effect begin(const FrameContext& frame) override {
    params = frame.settings.as<composite::Params>();
    serial = frame.inputs[1].serial;
    return Effect::in_place;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, {params, in[1], serial, in.size() > 2 ? in[2] : Frame()});
  }
};

struct Composite final : MixOperator, composite::Params {
  static constexpr About kAbout{"hipcvcomposite", "GstHipCvComposite", "Composite",
                                "Filter/Editor/Video/Compositor",
                                "Lays a foreground over a background, through a mask or its own alpha"};

  static Properties properties() {
    return Properties{
               number("alpha", &Params::alpha, 0, 1, "The foreground's opacity"),
               number("x", &Params::x, -kMaxFrameSide, kMaxFrameSide, "Where the foreground's left edge is"),
               number("y", &Params::y, -kMaxFrameSide, kMaxFrameSide, "Where the foreground's top edge is"),
               flag("premultiplied", &Params::premultiplied,
                    "The foreground's colours are already multiplied by its alpha, or by the mask if it has "
                    "none")} +
           light_properties(&Params::tone_mapping, &Params::dither);
  }

  bool reuses_kernels() const override { return true; }

  std::vector<SinkTemplate> sink_templates() const override {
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

  PlannedProcessor plan(std::span<const Layout> in, const Executor& executor) const override {
    const std::optional<Layout> mask = in.size() > 2 ? std::optional(in[2]) : std::nullopt;
    return make_processor<CompositeProcessor>(composite::plan(in[0], in[1], mask, executor));
  }
};

const Registration kCompositeElement(register_element<Composite>);

}  // namespace
}  // namespace hipcv::gst
