// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" ! hipcvredact ! fakesink
#include "kernels/draw/redact/redact.hpp"

#include "gst/base/detections/selection.hpp"
#include "gst/base/filter.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "kernels/draw/redact/held_boxes.hpp"

namespace hipcv::gst {
namespace {

/// Notices a roi-label that is nothing like the labels that the detector gives.
class LabelWatch {
 public:
  void note(const Regions& all, bool has_selected, const std::string& roi_label, Element& element) {
    if (std::exchange(roi_label_, roi_label) != roi_label) frames_ = 0;
    if (has_selected) frames_ = kSettled;
    if (all.empty() || frames_ == kSettled) return;
    element_ = &element;
    if (frames_++ == 0) labels_ = list_of_labels(all);
    constexpr int kPatience = 300;
    if (frames_ == kPatience) report();
  }

  void report() {
    if (frames_ <= 0) return;
    frames_ = kSettled;
    element_->warn_once(label_warning_topic(roi_label_),
                        " has matched no detection, so nothing is hidden. Labels seen: " + labels_);
  }

 private:
  static constexpr int kSettled = -1;

  Element* element_ = nullptr;
  std::string roi_label_;
  std::string labels_;
  int frames_ = 0;  ///< That have had detections, with no match
};

struct Held final : StreamState {
  redact::HeldBoxes boxes;
  LabelWatch labels;
  bool has_forgotten = false;  ///< A jump has just taken away boxes that a detector relies on

  void interrupt(GstEventType cause) override {
    if (cause == GST_EVENT_EOS) return labels.report();
    has_forgotten = has_forgotten || (cause == GST_EVENT_FLUSH_STOP && boxes.has_bridged_a_gap());
    boxes.forget();
  }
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
            text("roi-label", &Redact::roi_label,
                 "Hide only detections with one of these labels, with commas between them (unset or *: all)"),
            flag("invert", &Params::invert, "Hide everything but the detections")};
  }

  FormatList formats() const override { return redact::kFormats; }
  bool may_pass_buffers_on() const override { return true; }
  bool sets_up_each_frame() const override { return true; }

  Planned plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return as_kernel(redact::plan(in, executor));
  }

  bool needs_every_detection() const override { return hold > 0; }

  /// An ellipse is fitted to the whole object. With `invert`, that must not bare more than the detection
  /// covers.
  Rect outline_of(const Region& region, Size size) const {
    const Rect frame{0, 0, size.width, size.height};
    const Rect uncut = enclose(region.uncut.pixels(), region.reach);
    const bool may_use_uncut = !invert || intersect(uncut, frame) == intersect(region.reach, frame);
    return shape == redact::Shape::ellipse && may_use_uncut ? uncut : region.reach;
  }

  Effect begin_frame(Kernel& kernel, const Passage& input) const override {
    const Size size = input.port.layout.size();
    Held& state = input.element.state<Held>();
    const Detections detections = received_detections(input.element, input.buffer, size);
    const Regions regions = select_regions(detections, roi_label, input.element);
    state.labels.note(detections.regions, !regions.empty(), roi_label, input.element);
    if (std::exchange(state.has_forgotten, false) && regions.empty() && !invert) {
      input.element.warn_once(
          "after a seek there are no boxes to hold, and the detector does not give them on every "
          "frame, so the first frames may show what should be hidden");
    }
    std::vector<Rect> found(regions.size());
    std::ranges::transform(regions, found.begin(),
                           [&](const Region& region) { return outline_of(region, size); });
    redact::HeldBoxes& held = state.boxes;
    if (found.size() > kMaxRegions) {
      held.advance_past_limit(hold);
    } else {
      held.advance(found, size, hold, margin);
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

  void end_frame(Kernel& kernel, const Passage& output) const override {
    if (!static_cast<redact::Redactor&>(kernel).is_idle()) note_redaction(output.buffer);
  }
};

const Registration kRedactElement(register_element<Redact>);

}  // namespace
}  // namespace hipcv::gst
