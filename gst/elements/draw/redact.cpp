// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" ! hipcvredact ! fakesink
#include "kernels/draw/redact/redact.hpp"

#include "gst/base/meta/stash_meta.hpp"
#include "gst/elements/draw/lead_filter.hpp"

namespace hipcv::gst {
namespace {

struct RedactProcessor final : ProcessorWith<const redact::Work&> {
  Layout layout;
  redact::Work work;

  explicit RedactProcessor(const Layout& planned) : layout(planned) {}

  Effect begin(const FrameContext& frame) override {
    work = frame.element.state<RedactState>().current_work(layout, frame.element);
    return work.is_empty() ? Effect::none : Effect::in_place;
  }

  Status run(std::span<const Frame> in, const Frame& out) override { return kernel->run(in[0], out, work); }

  void end(const FrameContext& /*frame*/, GstBuffer* output) override {
    if (!work.is_empty()) note_redaction(output);
  }
};

struct Redact final : Operator, RedactSettings {
  using BaseClass = LeadFilter;

  static constexpr About kAbout{"hipcvredact", "GstHipCvRedact", "Redact", "Filter/Editor/Video",
                                "Hides each frame's detections, in place"};

  static Properties properties() {
    const GType method =
        enum_type("GstHipCvRedactMethod", {{"pixelate", "Large flat squares"},
                                           {"blur", "A smooth surface through those squares"},
                                           {"fill", "One colour"}});
    const GType shape = enum_type(
        "GstHipCvRedactShape",
        {{"rect", "The box and its margin"},
         {"ellipse", "The ellipse that fits in those"},
         {"mask", "The detection's mask and its margin, with a soft edge; or the box if it has no mask"}});
    constexpr int kMaxHold = 1000000;
    constexpr int kMaxLead = 120;
    return {
        choice("method", &Params::method, method, "How the area is hidden"),
        choice("shape", &Params::shape, shape, "What is hidden"),
        number("strength", &Params::strength, 0.1, 100,
               "Coarseness: at 1 a box has 4 cells along its longer side, and at 2 half as many"),
        number("margin", &Params::margin, 0, kMaxMargin,
               "Enlarge each box on every side by this fraction of its size"),
        number("hold", &Redact::hold, 0, kMaxHold,
               "For how many frames a box stays after it was last detected"),
        number("lead", &Redact::lead, 0, kMaxLead,
               "For how many frames before a detection it is hidden too, which delays the stream by as many"),
        numbers("polygon", &Redact::polygon,
                "An area that is hidden on every frame, as <x1,y1, x2,y2, ...> in pixels"),
        gst::color("color", &Params::color, "The fill, as 0xAARRGGBB. It is opaque whatever its alpha"),
        text("roi-label", &Redact::roi_label,
             "Hide only detections with one of these comma-separated labels (unset or * = all)"),
        flag("invert", &Params::invert, "Hide everything but the detections")};
  }

  Status check() const override { return polygon.empty() ? Status() : redact::Polygon::check(polygon); }
  std::string warning() const override {
    return invert && lead > 0 ? "lead has no effect with invert, which hides all that is not yet detected"
                              : "";
  }
  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = redact::kFormats,
            .may_forward_input = true,
            .needs_every_detection = hold > 0 || lead > 0};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<RedactProcessor>(redact::plan(in, executor), in);
  }
};

const Registration kRedactElement(register_element<Redact>);

}  // namespace
}  // namespace hipcv::gst
