// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76, 222,20,66,156>" ! hipcvboxes ! fakesink
#include <algorithm>
#include <cmath>

#include "gst/base/detections/selection.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "gst/elements/regions/region_log.hpp"

namespace hipcv::gst {
namespace {

constexpr std::size_t kNumbersInABox = 4;

struct Marker final : Annotation {
  static constexpr About kAbout{
      "hipcvregions", "GstHipCvRegions", "Attach regions", "Filter/Metadata/Video",
      "Attaches detections from a property or a file, as a detector would, and records detections to a file"};

  std::vector<double> boxes;
  std::string label = "object";
  std::string location;
  std::string dump;

  static Properties properties() {
    return {numbers("boxes", &Marker::boxes,
                    "Boxes to attach to every frame, as <x,y,w,h, x,y,w,h, ...> in pixels, which may have "
                    "fractions. Their ids count from 0"),
            text("label", &Marker::label, "Label for attached boxes that have none of their own"),
            text("location", &Marker::location,
                 "Path of a region file (JSON Lines) whose detections are attached"),
            text("dump", &Marker::dump,
                 "Path of a region file (JSON Lines) to overwrite with each frame's detections, including "
                 "those attached here")};
  }

  Status check() const override {
    if (boxes.size() % kNumbersInABox != 0) {
      return fail("boxes has ", boxes.size(), " numbers, but each box needs four: x,y,w,h");
    }
    if (boxes.size() > kNumbersInABox * kMaxRegions) {
      return fail("boxes lists ", boxes.size() / kNumbersInABox, " boxes, and the limit is ", kMaxRegions);
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const std::size_t box = i / kNumbersInABox + 1;
      if (!std::isfinite(boxes[i])) {
        return fail("box ", box, " of boxes holds something that is not a number");
      }
      if (i % kNumbersInABox >= 2 && boxes[i] < 0) {
        return fail("box ", box, " of boxes has a negative width or height");
      }
      const auto is_share = [](double number) { return number >= 0 && number <= 1; };
      if (boxes[i] != std::floor(boxes[i]) &&
          std::ranges::all_of(std::span(boxes).subspan(i - i % kNumbersInABox, kNumbersInABox), is_share)) {
        return fail("box ", box,
                    " of boxes looks like fractions of the frame. Give it in whole pixels, or parts of them");
      }
    }
    return {};
  }

  bool is_idle() const override { return boxes.empty() && location.empty() && dump.empty(); }
  Status open(Element& element) const override {
    return element.state<RegionLog>().open(location, dump, element);
  }

  void notice(const AnnotatedFrame& frame) const override { frame.element.state<RegionLog>().advance(frame); }

  Status annotate(const AnnotatedFrame& frame) const override {
    // The detections of a stashed frame come back with it, whatever has become of their copies.
    const std::shared_ptr<Stash> stash = stash_of(frame.buffer);
    Detections all = stash && has_detections(stash->frame.get())
                         ? detections_of(frame.buffer, frame.size)
                         : received_detections(frame.element, frame.buffer, frame.size);
    all.regions.reserve(all.regions.size() + boxes.size() / kNumbersInABox);
    for (std::size_t i = 0; i < boxes.size(); i += kNumbersInABox) {
      const RectF box{boxes[i], boxes[i + 1], boxes[i + 2], boxes[i + 3]};
      const auto region = add_region(frame.buffer, box, label, static_cast<int>(i / kNumbersInABox));
      if (region) all.regions.push_back(*region);
    }
    auto& log = frame.element.state<RegionLog>();
    HIPCV_TRY(log.play(frame, label, all.regions));
    if (!all.regions.empty() || !all.warning.empty()) record_detections(all, frame.buffer, frame.size);
    return log.record(frame, all);
  }
};

const Registration kRegionsElement(register_element<Marker>);

}  // namespace
}  // namespace hipcv::gst
