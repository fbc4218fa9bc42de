#include "gst/base/area_operator.hpp"

#include <algorithm>
#include <cmath>

#include "gst/base/regions.hpp"

namespace hipcv::gst {

Properties AreaOperator::area_properties() {
  const GType format = enum_type("GstHipCvRoiFormat", {{"xywh", "Left, top, width, height"},
                                                       {"ltrb", "Left, top, right, bottom, all inside"}});
  return {
      numbers("roi", &AreaOperator::roi, "Work only in this rectangle: <x,y,w,h> (unset: the whole frame)"),
      choice("roi-format", &AreaOperator::roi_format, format, "What the numbers of roi are"),
      text("roi-label", &AreaOperator::roi_label,
           "Work only inside detections with this label (*: all of them)")};
}

Status AreaOperator::check() const {
  if (!roi.empty() && roi.size() != 4) return fail("roi has ", roi.size(), " numbers, but needs 4");
  if (!std::ranges::all_of(
          roi, [](double number) { return std::isfinite(number) && number == std::floor(number); })) {
    return fail("roi holds something that is not a whole number of pixels");
  }
  if (limit().width < 0 || limit().height < 0) {
    return fail(roi_format == RoiFormat::xywh ? "roi has a negative width or height"
                                              : "roi ends before it starts, with roi-format=ltrb");
  }
  return check_filter();
}

Rect AreaOperator::limit() const {
  if (roi.empty()) return {0, 0, kMaxFrameSide, kMaxFrameSide};
  if (roi_format == RoiFormat::xywh) return bounded_box(roi[0], roi[1], roi[2], roi[3]);
  return bounded_box(roi[0], roi[1], roi[2] - roi[0] + 1, roi[3] - roi[1] + 1);
}

Planned AreaOperator::plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const {
  areas::PlannedFilter filter = plan_filter(in, executor);
  HIPCV_TRY(filter);
  auto selection = std::make_unique<areas::Selection>(std::move(*filter), in, executor);
  selection->select(std::array{limit()});
  return selection;
}

Effect AreaOperator::begin_frame(Kernel& kernel, GstBuffer* input, const Warn& warn) const {
  auto& selection = static_cast<areas::Selection&>(kernel);
  if (!roi_label.empty()) {
    std::vector<Rect> boxes;
    for_each_region(input, [&](const Region& region) {
      if (!selects(roi_label, region)) return;
      if (boxes.size() < kMaxRegions) return boxes.push_back(intersect(region.box(), limit()));
      warn(fail("a frame has more than ", kMaxRegions, " regions, and the rest are not filtered").message);
    });
    selection.select(boxes);
  }
  if (selection.is_empty()) return Effect::none;
  return is_pointwise() && selection.are_apart() ? Effect::in_place : Effect::new_frame;
}

}  // namespace hipcv::gst
