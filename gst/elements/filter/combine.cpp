// gst-launch-1.0 videotestsrc ! hipcvcombine name=c operation=absdiff ! fakesink
//     videotestsrc num-buffers=1 pattern=circular ! c.sink_1
#include "gst/base/mixer.hpp"
#include "kernels/filter/combine/frames.hpp"

namespace hipcv::gst {
namespace {

struct CombineProcessor final : ProcessorWith<const combine::SecondFrame&> {
  std::uint64_t serial = 0;

  Effect begin(const FrameContext& frame) override {
    serial = frame.inputs[1].serial;
    return Effect::in_place;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, {in[1], serial});
  }
};

struct Combine final : MixOperator {
  static constexpr About kAbout{"hipcvcombine", "GstHipCvCombine", "Combine two streams",
                                "Filter/Editor/Video/Compositor",
                                "Combines two video streams of the same size, sample by sample, with a "
                                "bitwise or arithmetic operation"};

  combine::FrameOperation operation = combine::FrameOperation::bits_and;

  static Properties properties() {
    const GType type =
        enum_type("GstHipCvCombineOperation", {{"and", "Bitwise and"},
                                               {"or", "Bitwise or"},
                                               {"xor", "Bitwise exclusive or"},
                                               {"add", "a + b"},
                                               {"subtract", "a - b"},
                                               {"absdiff", "|a - b|"},
                                               {"multiply", "a * b in 8-bit levels, as OpenCV's multiply"},
                                               {"min", "min(a, b)"},
                                               {"max", "max(a, b)"},
                                               {"magnitude", "sqrt(a * a + b * b)"},
                                               {"modulate", "a * b, with black as 0 and white as 1"}});
    return {choice("operation", &Combine::operation, type,
                   "Operation on each pair of samples, where a comes from sink_0 and b from sink_1")};
  }

  std::vector<SinkTemplate> sink_templates() const override {
    return {{"sink_0", kPlanewiseFormats}, {"sink_1", kPlanewiseFormats}};
  }

  Status check_sizes(std::span<const Layout> in) const override {
    if (in[0].size() == in[1].size()) return {};
    return fail("the inputs are ", in[0].width, "x", in[0].height, " and ", in[1].width, "x", in[1].height,
                ", but must have one size");
  }

  std::optional<Rect> placement(Size first, Size /*second*/) const override {
    return Rect{0, 0, first.width, first.height};
  }

  PlannedProcessor plan(std::span<const Layout> in, const Executor& executor) const override {
    return make_processor<CombineProcessor>(combine::plan(operation, in[0], in[1], executor));
  }
};

const Registration kCombineElement(register_element<Combine>);

}  // namespace
}  // namespace hipcv::gst
