#include "gst/base/area_settings.hpp"

#include <algorithm>
#include <cmath>

#include "gst/base/detections/selection.hpp"

namespace hipcv::gst {

Properties AreaSettings::area_properties() {
  const GType format = enum_type("GstHipCvRoiFormat", {{"xywh", "Left, top, width, height"},
                                                       {"ltrb", "Left, top, right, bottom, all inside"}});
  return {
      numbers("roi", &AreaSettings::roi, "Work only in this rectangle: <x,y,w,h> (unset: the whole frame)"),
      choice("roi-format", &AreaSettings::roi_format, format, "What the numbers of roi are"),
      text(
          "roi-label", &AreaSettings::roi_label,
          "Work only inside detections with one of these labels, with commas between them (*: all of them)")};
}

Status AreaSettings::check_areas() const {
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

Rect AreaSettings::limit() const {
  if (roi.empty()) return {0, 0, kMaxFrameSide, kMaxFrameSide};
  if (roi_format == RoiFormat::xywh) return bounded_box(roi[0], roi[1], roi[2], roi[3]);
  return bounded_box(roi[0], roi[1], roi[2] - roi[0] + 1, roi[3] - roi[1] + 1);
}

std::vector<Rect> AreaSettings::areas_in(const Passage& frame) const {
  if (roi_label.empty()) return {limit()};
  Regions regions = select_regions(received_detections(frame.element, frame.buffer, frame.port.layout.size()),
                                   roi_label, frame.element);
  cut_to_limit(regions, frame.element, "are not worked on");
  std::vector<Rect> areas;
  for (const Region& region : regions) areas.push_back(intersect(region.box, limit()));
  return areas;
}

}  // namespace hipcv::gst
