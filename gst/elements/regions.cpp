// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76, 222,20,66,156>" ! hipcvboxes ! fakesink
#include "gst/base/meta/regions.hpp"

#include <algorithm>
#include <cmath>

#include "gst/base/meta/region_log.hpp"

namespace hipcv::gst {
namespace {

constexpr std::size_t kNumbersInABox = 4;

struct Marker final : Annotation {
  static constexpr About kAbout{"hipcvregions", "GstHipCvRegions", "Attach regions", "Filter/Metadata/Video",
                                "Attaches boxes to frames, as a detector would, and records them"};

  std::vector<double> boxes;
  std::string label = "object";
  std::string location;
  std::string dump;

  static Properties properties() {
    return {numbers("boxes", &Marker::boxes, "The boxes, in pixels: <x,y,w,h, x,y,w,h, ...>"),
            text("label", &Marker::label, "The label of each box that has none of its own"),
            text("location", &Marker::location, "A JSON Lines file of boxes to attach"),
            text("dump", &Marker::dump, "A JSON Lines file to write with each frame's boxes")};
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
      if (boxes[i] != std::floor(boxes[i])) {
        return fail("box ", box, " of boxes holds ", boxes[i], ", but boxes are in whole pixels");
      }
      if (i % kNumbersInABox >= 2 && boxes[i] < 0) {
        return fail("box ", box, " of boxes has a negative width or height");
      }
    }
    return {};
  }

  bool is_idle() const override { return boxes.empty() && location.empty() && dump.empty(); }
  Status open(Element& element) const override {
    return element.state<RegionLog>().open(location, dump, element);
  }

  void notice(const Subject& frame) const override { frame.element.state<RegionLog>().advance(frame); }

  Status annotate(const Subject& frame) const override {
    for (std::size_t i = 0; i < boxes.size(); i += kNumbersInABox) {
      add_region(frame.buffer, bounded_box(boxes[i], boxes[i + 1], boxes[i + 2], boxes[i + 3]), label,
                 static_cast<int>(i / kNumbersInABox));
    }
    auto& log = frame.element.state<RegionLog>();
    log.play(frame, label);
    return log.record(frame);
  }
};

const Registration kRegionsElement(register_element<Marker>);

}  // namespace
}  // namespace hipcv::gst
