#include "gst/base/roi_operator.hpp"

#include <algorithm>
#include <cmath>

#include "gst/base/detections/selection.hpp"
#include "gst/base/meta/stash_meta.hpp"

namespace hipcv::gst {
namespace {

class RoiProcessor final : public ProcessorWith<const Selection&> {
 public:
  RoiProcessor(const Rect& limit, bool follows_detections, const Layout& layout)
      : selection_({&limit, 1}, layout), follows_detections_(follows_detections), layout_(layout) {}

  Effect begin(const FrameContext& frame) override {
    const auto& op = frame.settings.as<RoiOperator>();
    if (follows_detections_) selection_ = Selection(op.rois_in(frame), layout_);
    if (selection_.is_empty()) return Effect::none;
    return op.can_work_in_place() && selection_.are_apart() ? Effect::in_place : Effect::new_frame;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, selection_);
  }

  /// A kernel that cannot work in place mixes neighbouring pixels, as a blur does. On detections, that counts
  /// as hiding them.
  void end(const FrameContext& frame, GstBuffer* output) override {
    const auto& op = frame.settings.as<RoiOperator>();
    if (follows_detections_ && !op.can_work_in_place() && !selection_.is_empty()) note_redaction(output);
  }

  /// Work on detections may hide them, and a deferred frame would hold the source that shows them.
  bool may_have_stages() const override { return !follows_detections_; }

 private:
  StageList make_stages() const override {
    return may_have_stages() ? kernel->stages(selection_) : StageList();
  }

  Selection selection_;
  bool follows_detections_;
  Layout layout_;
};

}  // namespace

Properties RoiSettings::roi_properties() {
  const GType format =
      enum_type("GstHipCvRoiFormat", {{"xywh", "Left, top, width and height"},
                                      {"ltrb", "Left, top, right and bottom pixels, all inclusive"}});
  return {numbers("roi", &RoiSettings::roi,
                  "Process only this rectangle, as <x,y,w,h> in pixels. It may extend past the frame (unset "
                  "= the whole frame)"),
          choice("roi-format", &RoiSettings::roi_format, format, "What the four numbers of roi mean"),
          text("roi-label", &RoiSettings::roi_label,
               "Process only the boxes of detections that have one of these comma-separated labels (* = "
               "every detection; unset = the whole frame)")};
}

Status RoiSettings::check_roi() const {
  if (!roi.empty() && roi.size() != 4) return fail("roi has ", roi.size(), " numbers, but needs 4");
  if (!std::ranges::all_of(
          roi, [](double number) { return std::isfinite(number) && number == std::floor(number); })) {
    return fail("roi holds something that is not a whole number of pixels");
  }
  if (limit().width < 0 || limit().height < 0) {
    return fail(roi_format == RoiFormat::xywh ? "roi has a negative width or height"
                                              : "roi ends before it starts, with roi-format=ltrb");
  }
  return {};
}

Rect RoiSettings::limit() const {
  if (roi.empty()) return {0, 0, kMaxFrameSide, kMaxFrameSide};
  if (roi_format == RoiFormat::xywh) return bounded_box(roi[0], roi[1], roi[2], roi[3]);
  return bounded_box(roi[0], roi[1], roi[2] - roi[0] + 1, roi[3] - roi[1] + 1);
}

std::vector<Rect> RoiSettings::rois_in(const FrameContext& frame) const {
  if (roi_label.empty()) return {limit()};
  Regions regions = select_regions(received_detections(frame.element, frame.buffer(), frame.layout().size()),
                                   roi_label, frame.element);
  cut_to_limit(regions, frame.element, "are not worked on");
  std::vector<Rect> rois;
  for (const Region& region : regions) rois.push_back(intersect(region.box, limit()));
  return rois;
}

Status RoiOperator::check() const {
  HIPCV_TRY(check_roi());
  return check_params();
}

Output RoiOperator::describe_output(const Layout& /*in*/, const Layout* out) const {
  return {.formats = kPlanewiseFormats,
          .caps = {.only_common_deep = needs_8_bits()},
          .may_forward_input = can_work_in_place() || !roi.empty() || !roi_label.empty(),
          .is_identity = out != nullptr && is_idle()};
}

PlannedProcessor RoiOperator::plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const {
  return make_processor<RoiProcessor>(on_selection(plan_kernel(in, executor), in, executor), limit(),
                                      !roi_label.empty(), in);
}

}  // namespace hipcv::gst
