// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" ! hipcvredact ! fakesink
#include "kernels/redact/redact.hpp"

#include "gst/base/filter.hpp"
#include "gst/base/meta/regions.hpp"
#include "kernels/redact/held_boxes.hpp"

namespace hipcv::gst {
namespace {

struct Held final : StreamState {
  redact::HeldBoxes boxes;

  void interrupt(GstEventType /*cause*/) override { boxes = {}; }
};

struct Redact final : Operator, redact::Params {
  static constexpr About kAbout{"hipcvredact", "GstHipCvRedact", "Redact", "Filter/Editor/Video",
                                "Hides each frame's detections, in place"};

  int hold = 5;
  std::string roi_label;

  static Properties properties() {
    const GType method =
        enum_type("GstHipCvRedactMethod", {{"pixelate", "Large flat squares"},
                                           {"blur", "A smooth surface through those squares"},
                                           {"fill", "One colour"}});
    const GType shape = enum_type("GstHipCvRedactShape", {{"rect", "The box and its margin"},
                                                          {"ellipse", "The ellipse that fits in those"}});
    constexpr int kMostHold = 1000000;
    return {choice("method", &Params::method, method, "What takes the place of the picture"),
            choice("shape", &Params::shape, shape, "What is hidden"),
            number("strength", &Params::strength, 0.1, 100,
                   "At 1 a box keeps 4 squares along its longer side, and at 2 half as many"),
            number("margin", &Params::margin, 0, kMostMargin, "The share of a box to add on each side"),
            number("hold", &Redact::hold, 0, kMostHold,
                   "For how many frames a box stays after it was last detected"),
            gst::color("color", &Params::color, "The fill, as 0xAARRGGBB. It is opaque whatever its alpha"),
            text("roi-label", &Redact::roi_label, "Hide only detections with this label (unset or *: all)"),
            flag("invert", &Params::invert, "Hide everything but the detections")};
  }

  FormatList formats() const override { return redact::kFormats; }
  bool may_pass_buffers_on() const override { return true; }
  bool sets_up_each_frame() const override { return true; }

  Planned plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return as_kernel(redact::plan(in, executor));
  }

  Effect begin_frame(Kernel& kernel, const Passage& input) const override {
    const Regions regions = regions_of(input.buffer, roi_label);
    std::vector<Rect> found(regions.size());
    std::ranges::transform(regions, found.begin(), &Region::box);
    redact::HeldBoxes& held = input.element.state<Held>().boxes;
    if (found.size() > kMaxRegions) {
      held.advance_past_limit(hold);
    } else {
      held.advance(found, input.port.layout.size(), hold, margin);
    }

    auto& redactor = static_cast<redact::Redactor&>(kernel);
    if (held.hides_everything()) redactor.hide_everything(*this);
    if (held.hides_everything() || !redactor.hide(*this, held.boxes())) {
      input.element.warn_once(fail("a frame has more than ", kMaxRegions,
                                   " regions, or too many with those held, so all of it is hidden")
                                  .message);
    }
    return redactor.is_idle() ? Effect::none : Effect::in_place;
  }
};

const Registration kRedactElement(register_element<Redact>);

}  // namespace
}  // namespace hipcv::gst
