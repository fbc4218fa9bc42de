// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<40,30,100,80>" ! hipcvboxes thickness=4 ! fakesink
#include "kernels/boxes/boxes.hpp"

#include "gst/base/filter.hpp"
#include "gst/base/regions.hpp"

namespace hipcv::gst {
namespace {

constexpr std::array<Argb, 12> kPalette{{{0xffff3b30},
                                         {0xff34e05a},
                                         {0xff2f8cff},
                                         {0xffffd60a},
                                         {0xffff2dd2},
                                         {0xff22e5ee},
                                         {0xffff9500},
                                         {0xffa970ff},
                                         {0xffb8f53d},
                                         {0xffff8fa3},
                                         {0xff00b894},
                                         {0xffffffff}}};

/// A `draw` field, which gst-launch and bindings may have given any integer type. 32 bits of it are kept.
template <class Integer>
Integer drawn_with(const GstStructure* draw, const char* field, Integer usual) {
  const GValue* given = draw != nullptr ? gst_structure_get_value(draw, field) : nullptr;
  GValue number = G_VALUE_INIT;
  g_value_init(&number, G_TYPE_INT64);
  return given != nullptr && g_value_transform(given, &number)
             ? static_cast<Integer>(g_value_get_int64(&number))
             : usual;
}

struct Boxes final : Operator {
  static constexpr About kAbout{"hipcvboxes", "GstHipCvBoxes", "Draw boxes", "Filter/Editor/Video",
                                "Draws each frame's detections on it, in place"};

  Argb outline;
  Argb fill;
  int thickness = 2;
  std::string roi_label;
  double min_confidence = 0;

  static Properties properties() {
    return {color("color", &Boxes::outline, "The outline's colour, as 0xAARRGGBB (0: one for each label)"),
            color("fill-color", &Boxes::fill, "The colour inside, as 0xAARRGGBB (0: none)"),
            number("thickness", &Boxes::thickness, boxes::kSolid, kMaxFrameSide,
                   "The outline's width in pixels (0: none; -1: fill the box with its colour)"),
            text("roi-label", &Boxes::roi_label, "Draw only detections with this label (unset or *: all)"),
            number("min-confidence", &Boxes::min_confidence, 0, 1,
                   "Skip detections that are less sure than this")};
  }

  std::string doubt() const override {
    return doubt_about_drawing({{"color", outline}, {"fill-color", fill}});
  }
  FormatList formats() const override { return boxes::kFormats; }
  bool may_pass_buffers_on() const override { return true; }

  Planned plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    auto painter = boxes::plan(in, executor);
    HIPCV_TRY(painter);
    return std::move(*painter);
  }

  boxes::Box box_of(const Region& region) const {
    const GstStructure* draw = region.param("draw");
    const Argb chosen{drawn_with(draw, "color", outline.value)};
    return {region.box(),
            chosen.value != 0 ? chosen : kPalette[g_str_hash(region.label()) % kPalette.size()],
            {drawn_with(draw, "fill-color", fill.value)},
            std::min(drawn_with(draw, "thickness", thickness), kMaxFrameSide)};
  }

  Effect begin_frame(Kernel& kernel, GstBuffer* input, const Warn& warn) const override {
    std::vector<boxes::Box> list;
    for_each_region(input, [&](const Region& region) {
      if (!selects(roi_label, region) || region.confidence() < min_confidence) return;
      if (list.size() < kMaxRegions) return list.push_back(box_of(region));
      warn(fail("a frame has more than ", kMaxRegions, " regions, and the rest are not drawn").message);
    });
    return static_cast<boxes::Painter&>(kernel).set_boxes(list) ? Effect::in_place : Effect::none;
  }
};

const Registration kBoxesElement(register_element<Boxes>);

}  // namespace
}  // namespace hipcv::gst
