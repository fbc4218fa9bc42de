// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76, 114,50,64,76, 100,40,70,76>" ! hipcvnms
//     ! hipcvboxes ! fakesink
#include "kernels/analysis/nms/nms.hpp"

#include <cmath>

#include "gst/base/annotator.hpp"
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/regions.hpp"

namespace hipcv::gst {
namespace {

constexpr int kMaxCandidates = 100000;
constexpr double kLargestSize = 65536;

struct Nms final : Annotation, nms::Params {
  static constexpr About kAbout{
      "hipcvnms", "GstHipCvNms", "Non-maximum suppression", "Filter/Metadata/Video",
      "Removes detections that overlap a more confident one (non-maximum suppression)"};

  bool per_label = true;
  double min_size = 0;
  double max_size = 0;

  static Properties properties() {
    const GType metrics = enum_type(
        "GstHipCvNmsMetric",
        {{"iou", "Intersection over union"},
         {"ios",
          "Intersection over the smaller box's area, which also removes a box around part of an object"}});
    return {
        number(
            "iou-threshold", &Params::iou_threshold, 0, 1,
            "Remove a box if its overlap with a more confident one, measured as metric says, is above this"),
        number("min-confidence", &Params::min_confidence, 0, 1,
               "Remove detections whose confidence is below this (0 = keep all)"),
        flag("per-label", &Nms::per_label, "Compare only boxes that have the same label"),
        number("max-boxes", &Params::max_boxes, 0, kMaxCandidates,
               "Keep only this many detections, the most confident ones (0 = no limit)"),
        choice("metric", &Params::metric, metrics, "How the overlap of two boxes is measured"),
        number("min-size", &Nms::min_size, 0, kLargestSize,
               "Before suppression, remove boxes whose shorter side is less than this many pixels"),
        number("max-size", &Nms::max_size, 0, kLargestSize,
               "Before suppression, remove boxes whose longer side is more than this many pixels (0 = no "
               "limit)")};
  }

  Status check() const override {
    if (max_size == 0 || min_size <= max_size) return {};
    return fail("min-size is ", min_size, " and max-size is only ", max_size, ", so no box could stay");
  }

  bool has_wanted_size(const RectF& box) const {
    return (min_size == 0 || std::min(box.width, box.height) >= min_size - kOnBoundary) &&
           (max_size == 0 || std::max(box.width, box.height) <= max_size + kOnBoundary);
  }

  Status annotate(const AnnotatedFrame& frame) const override {
    if (!has_detections(frame.buffer)) return {};
    Detections detections = detections_of(frame.buffer, frame.size);
    Regions& regions = detections.regions;
    // The kernel takes integers, so sub-pixel boxes are scaled up, which does not change their overlaps.
    constexpr double kStepsInAPixel = 1024;
    const bool are_whole = std::ranges::all_of(
        regions, [](const Region& region) { return region.exact == RectF::of(region.box); });
    const auto magnified = [](const RectF& box) {
      const auto steps = [](double length) { return std::round(length * kStepsInAPixel); };
      return bounded_box(steps(box.x), steps(box.y), steps(box.width), steps(box.height));
    };
    std::vector<nms::Candidate> candidates;
    std::vector<Region*> contenders;
    candidates.reserve(regions.size());
    contenders.reserve(regions.size());
    const std::span examined =
        std::span(regions).first(std::min<std::size_t>(regions.size(), kMaxCandidates));
    for (Region& region : examined) {
      if (possible_box_of(region)) continue;  // A prediction is no detection, and always stays
      region.is_dropped = !has_wanted_size(region.exact);
      if (region.is_dropped) continue;
      contenders.push_back(&region);
      candidates.push_back({are_whole ? region.box : magnified(region.exact), region.confidence(),
                            static_cast<std::int32_t>(per_label ? region.type : 0)});
    }
    if (examined.size() < regions.size()) {
      frame.element.warn_once(
          fail("a frame has more than ", kMaxCandidates, " regions, and the rest all stay").message);
    }
    const std::vector<bool> stays = nms::suppress(*this, candidates);
    for (std::size_t i = 0; i < contenders.size(); ++i) contenders[i]->is_dropped = !stays[i];
    prune_regions(regions, frame.buffer);
    record_detections(detections, frame.buffer, frame.size);
    return {};
  }
};

const Registration kNmsElement(register_element<Nms>);

}  // namespace
}  // namespace hipcv::gst
