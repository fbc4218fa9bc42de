// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" ! hipcvredact ! fakesink
#include "kernels/draw/redact/redact.hpp"

#include "gst/base/detections/selection.hpp"
#include "gst/base/filter.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "kernels/draw/redact/held_boxes.hpp"

namespace hipcv::gst {
namespace {

/// Warns when roi-label has matched none of the detector's labels for many frames, or by the end.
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
  int frames_ = 0;  ///< This counts frames that have had detections but no match
};

struct RedactState final : StreamState {
  redact::HeldBoxes boxes;
  LabelWatch labels;
  bool has_forgotten = false;  ///< A seek has just cleared boxes that were held between detections

  void interrupt(GstEventType cause) override {
    if (cause == GST_EVENT_EOS) return labels.report();
    has_forgotten = has_forgotten || (cause == GST_EVENT_FLUSH_STOP && boxes.has_bridged_a_gap());
    boxes.forget();
  }
};

struct RedactSettings : redact::Params {
  int hold = 5;
  std::string roi_label;

  /// An ellipse is fitted to the uncut box, unless with `invert` that would reveal more than the detection.
  Rect outline_of(const Region& region, Size size) const {
    const Rect frame{0, 0, size.width, size.height};
    const Rect uncut = enclose(region.uncut.pixels(), region.reach);
    const bool may_use_uncut = !invert || intersect(uncut, frame) == intersect(region.reach, frame);
    return shape == redact::Shape::ellipse && may_use_uncut ? uncut : region.reach;
  }
};

struct RedactProcessor final : ProcessorWith<const redact::Work&> {
  Layout layout;
  redact::Work work;

  explicit RedactProcessor(const Layout& planned) : layout(planned) {}

  Effect begin(const FrameContext& frame) override {
    const auto& settings = frame.settings.as<RedactSettings>();
    const Size size = layout.size();
    auto& state = frame.element.state<RedactState>();
    const Detections detections = received_detections(frame.element, frame.buffer(), size);
    const Regions regions = select_regions(detections, settings.roi_label, frame.element);
    state.labels.note(detections.regions, !regions.empty(), settings.roi_label, frame.element);
    if (std::exchange(state.has_forgotten, false) && regions.empty() && !settings.invert) {
      frame.element.warn_once(
          "after a seek there are no boxes to hold, and the detector does not give them on every "
          "frame, so the first frames may show what should be hidden");
    }
    std::vector<Rect> found(regions.size());
    std::ranges::transform(regions, found.begin(),
                           [&](const Region& region) { return settings.outline_of(region, size); });
    redact::HeldBoxes& held = state.boxes;
    if (found.size() > kMaxRegions) {
      held.advance_past_limit(settings.hold);
    } else {
      held.advance(found, size, settings.hold, settings.margin);
    }

    std::optional<redact::Work> boxes =
        held.hides_everything() ? std::nullopt : redact::work_for(settings, held.boxes(), layout);
    if (!boxes) {
      frame.element.warn_once(fail("a frame has more than ", kMaxRegions,
                                   " regions, or too many with those held, so all of it is hidden")
                                  .message);
    }
    work = boxes ? std::move(*boxes) : redact::whole_frame_work(settings, layout);
    return work.is_empty() ? Effect::none : Effect::in_place;
  }

  Status run(std::span<const Frame> in, const Frame& out) override { return kernel->run(in[0], out, work); }

  void end(const FrameContext& /*frame*/, GstBuffer* output) override {
    if (!work.is_empty()) note_redaction(output);
  }
};

struct Redact final : Operator, RedactSettings {
  static constexpr About kAbout{"hipcvredact", "GstHipCvRedact", "Redact", "Filter/Editor/Video",
                                "Hides each frame's detections, in place"};

  static Properties properties() {
    const GType method =
        enum_type("GstHipCvRedactMethod", {{"pixelate", "Large flat squares"},
                                           {"blur", "A smooth surface through those squares"},
                                           {"fill", "One colour"}});
    const GType shape = enum_type("GstHipCvRedactShape", {{"rect", "The box and its margin"},
                                                          {"ellipse", "The ellipse that fits in those"}});
    constexpr int kMaxHold = 1000000;
    return {choice("method", &Params::method, method, "What takes the place of the picture"),
            choice("shape", &Params::shape, shape, "What is hidden"),
            number("strength", &Params::strength, 0.1, 100,
                   "At 1 a box keeps 4 squares along its longer side, and at 2 half as many"),
            number("margin", &Params::margin, 0, kMaxMargin, "The share of a box to add on each side"),
            number("hold", &Redact::hold, 0, kMaxHold,
                   "For how many frames a box stays after it was last detected"),
            gst::color("color", &Params::color, "The fill, as 0xAARRGGBB. It is opaque whatever its alpha"),
            text("roi-label", &Redact::roi_label,
                 "Hide only detections with one of these labels, with commas between them (unset or *: all)"),
            flag("invert", &Params::invert, "Hide everything but the detections")};
  }

  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = redact::kFormats, .may_forward_input = true, .needs_every_detection = hold > 0};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<RedactProcessor>(redact::plan(in, executor), in);
  }
};

const Registration kRedactElement(register_element<Redact>);

}  // namespace
}  // namespace hipcv::gst
