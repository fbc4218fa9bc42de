// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" label=face ! hipcvboxes thickness=3
//     ! fakesink
#include "kernels/draw/boxes/boxes.hpp"

#include "gst/base/detections/selection.hpp"
#include "gst/base/filter.hpp"
#include "gst/elements/draw/text.hpp"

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

/// Returns the label with its accents composed, so that both ways to spell one give one colour and caption.
std::string composed_label(const Region& region) {
  std::string label = region.printable_label();
  if (g_str_is_ascii(label.c_str())) return label;
  return Owned<gchar>(g_utf8_normalize(label.c_str(), -1, G_NORMALIZE_NFC)).get();
}

/// Returns the label, the confidence if there is one, and the track's id or else the region's own.
std::array<std::string, 4> caption_of(const Region& region) {
  std::array<std::string, 4> words{composed_label(region)};
  if (const std::optional<double> confidence = region.stated_confidence()) {
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits{};
    words[1] = g_ascii_formatd(digits.data(), digits.size(), "%.2f", *confidence);
  }
  const std::optional<std::int64_t> track = region.track();
  if (track || (region.meta != nullptr && region.id > 0)) {
    words[2] = '#' + std::to_string(track.value_or(region.id));
  }
  return words;
}

struct BoxesSettings {
  Argb outline;
  Argb fill;
  int thickness = 2;
  bool labels = true;
  std::string font = "Sans Bold 11";
  std::string roi_label;
  double min_confidence = 0;

  boxes::Box box_of(const Region& region) const {
    const auto drawn_with = [&]<class Integer>(const char* field, Integer usual) {
      return static_cast<Integer>(region.whole_field("draw", field).value_or(usual));
    };
    const Argb chosen{drawn_with("color", outline.value)};
    return {
        region.box,
        chosen.value != 0 ? chosen : kPalette[g_str_hash(composed_label(region).c_str()) % kPalette.size()],
        {drawn_with("fill-color", fill.value)},
        std::min(drawn_with("thickness", thickness), kMaxFrameSide),
        labels ? caption_of(region) : std::array<std::string, 4>()};
  }
};

struct BoxesProcessor final : ProcessorWith<const boxes::Drawing&> {
  boxes::DrawingBuilder builder;
  const boxes::Drawing* drawing = nullptr;

  explicit BoxesProcessor(const Layout& layout) : builder(layout) {}

  Effect begin(const FrameContext& frame) override {
    const auto& settings = frame.settings.as<BoxesSettings>();
    Element& element = frame.element;
    Regions regions =
        select_regions(detections_of(frame.buffer(), frame.layout().size()), settings.roi_label, element);
    std::erase_if(regions,
                  [&](const Region& region) { return region.confidence() < settings.min_confidence; });
    cut_to_limit(regions, element, "are not drawn");
    std::vector<boxes::Box> list(regions.size());
    std::ranges::transform(regions, list.begin(), [&](const Region& one) { return settings.box_of(one); });

    const boxes::Typeface typeface = typeface_for(settings.font);
    drawing = &builder.build(list, typeface);
    const bool shows = !drawing->shapes.empty();
    if (settings.labels && shows && !typeface.render) {
      element.warn_once("labels are not drawn: this build has no Pango");
    }
    if (builder.lacks_captions()) {
      element.warn_once("a frame has too much text, and some labels are not drawn");
    }
    return shows ? Effect::in_place : Effect::none;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, *drawing);
  }
};

struct Boxes final : Operator, BoxesSettings {
  static constexpr About kAbout{"hipcvboxes", "GstHipCvBoxes", "Draw boxes", "Filter/Editor/Video",
                                "Draws each frame's detections on it, in place"};

  static Properties properties() {
    return {color("color", &Boxes::outline, "The outline's colour, as 0xAARRGGBB (0: one for each label)"),
            color("fill-color", &Boxes::fill, "The colour inside, as 0xAARRGGBB (0: none)"),
            number("thickness", &Boxes::thickness, boxes::kSolid, kMaxFrameSide,
                   "The outline's width in pixels (0: none; -1: fill the box with its colour)"),
            flag("labels", &Boxes::labels, "Write each box's label, confidence and track id"),
            text("font", &Boxes::font, "The labels' font, as Pango describes one"),
            text("roi-label", &Boxes::roi_label,
                 "Draw only detections with one of these labels, with commas between them (unset or *: all)"),
            number("min-confidence", &Boxes::min_confidence, 0, 1,
                   "Skip detections that are less sure than this")};
  }

  Status check() const override { return check_font(font); }
  std::string warning() const override {
    return warning_of_invisible_colors({{"color", outline}, {"fill-color", fill}});
  }
  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = boxes::kFormats, .may_forward_input = true};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<BoxesProcessor>(boxes::plan(in, executor), in);
  }
};

const Registration kBoxesElement(register_element<Boxes>);

}  // namespace
}  // namespace hipcv::gst
