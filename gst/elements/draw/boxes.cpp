// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" label=face ! hipcvboxes thickness=3
//     ! fakesink
#include "kernels/draw/boxes/boxes.hpp"

#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"
#include "gst/base/filter.hpp"
#include "gst/elements/draw/typeface.hpp"
#include "kernels/draw/boxes/skeleton.hpp"
#include "kernels/draw/boxes/trails.hpp"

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

/// Returns the attributes as "name: value", with commas between them.
std::string attribute_text(const Region& region) {
  std::string text;
  for (const Attribute& attribute : attributes_of(region)) {
    text += (text.empty() ? "" : ", ") + attribute.name + ": " + attribute.value;
  }
  constexpr glong kMostCharacters = 256;
  const Owned<gchar> valid(g_utf8_make_valid(text.c_str(), -1));
  const glong length = std::min(g_utf8_strlen(valid.get(), -1), kMostCharacters);
  return {valid.get(), g_utf8_offset_to_pointer(valid.get(), length)};
}

struct BoxesSettings {
  enum class ColorBy : std::uint8_t { label, track };

  Argb outline;
  Argb fill;
  int thickness = 2;
  bool labels = true;
  std::string font = "Sans Bold 11";
  std::string roi_label;
  double min_confidence = 0;
  ColorBy color_by = ColorBy::label;
  bool keypoints = true;
  bool masks = true;
  bool attributes = true;
  int trail = 0;

  Argb palette_color(const Region& region) const {
    const std::optional<std::int64_t> track = color_by == ColorBy::track ? region.track() : std::nullopt;
    const std::uint64_t key = track ? *track : g_str_hash(composed_label(region).c_str());
    return kPalette[key % kPalette.size()];
  }

  boxes::Box box_of(const Region& region) const {
    const auto drawn_with = [&]<class Integer>(const char* field, Integer usual) {
      return static_cast<Integer>(region.whole_field("draw", field).value_or(usual));
    };
    const Argb chosen{drawn_with("color", outline.value)};
    boxes::Box box{region.box,
                   chosen.value != 0 ? chosen : palette_color(region),
                   {drawn_with("fill-color", fill.value)},
                   std::min(drawn_with("thickness", thickness), kMaxFrameSide)};
    if (labels) box.caption = caption_of(region);
    if (labels && attributes) box.caption.back() = attribute_text(region);
    return box;
  }
};

struct TrailState final : StreamState {
  boxes::Trails trails;
  Size size;
  std::pair<guint64, guint64> segment_place;  ///< It changes at a seek that does not flush

  void interrupt(GstEventType /*cause*/) override { trails.clear(); }

  /// Starts a frame, and returns the trails that lead up to it.
  static boxes::Trails& advance(const FrameContext& frame, int length) {
    auto& state = frame.element.state<TrailState>();
    const GstSegment& segment = GST_BASE_TRANSFORM_CAST(frame.element.element())->segment;
    const std::pair place(segment.start, segment.base);
    if (state.size != frame.layout().size() || state.segment_place != place) state.trails.clear();
    state.size = frame.layout().size();
    state.segment_place = place;
    state.trails.advance(length);
    return state.trails;
  }
};

/// Collects what is drawn on one frame.
class DetectionScene {
 public:
  DetectionScene(const BoxesSettings& settings, boxes::Trails& trails)
      : settings_(settings), trails_(trails) {}

  void add(const Region& region) {
    boxes::Box box = settings_.box_of(region);
    const double width = std::max(box.thickness, 1);
    if (settings_.masks) add_mask(region, box.color);
    if (settings_.keypoints) add_keypoints(region, width, box.color);
    if (const std::optional<std::int64_t> track = settings_.trail > 0 ? region.track() : std::nullopt) {
      const RectF& place = region.exact;
      trails_.extend(*track, {place.x + place.width / 2, place.y + place.height / 2}, width, box.color);
    }
    if (box.thickness > 1 && possible_box_of(region)) box.thickness /= 2;
    scene_.boxes.push_back(std::move(box));
  }

  const boxes::Scene& finish() {
    trails_.append_to(scene_.strokes);
    return scene_;
  }

  bool lacks_details() const { return lacks_details_; }

 private:
  void add_mask(const Region& region, Argb color) {
    std::optional<Mask> mask = mask_of(region);
    if (!mask) return;
    mask_samples_ += mask->coverage.size();
    if (mask_samples_ > draw::MaskSet::kMostSamples) {
      lacks_details_ = true;
      return;
    }
    const auto alpha = static_cast<std::uint32_t>(color.alpha() * 2 / 5);
    scene_.tints.push_back({std::move(*mask), {alpha << 24 | (color.value & 0xffffff)}});
  }

  void add_keypoints(const Region& region, double width, Argb color) {
    constexpr std::size_t kMostStrokes = 100000;
    const std::vector<Keypoint> keypoints = keypoints_of(region);
    if (scene_.strokes.size() + keypoints.size() > kMostStrokes) {
      lacks_details_ = true;
      return;
    }
    boxes::add_skeleton(keypoints, width, color, scene_.strokes);
  }

  const BoxesSettings& settings_;
  boxes::Trails& trails_;
  boxes::Scene scene_;
  std::size_t mask_samples_ = 0;
  bool lacks_details_ = false;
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
    DetectionScene scene(settings, TrailState::advance(frame, settings.trail));
    for (const Region& region : regions) scene.add(region);

    const boxes::Typeface typeface = typeface_for(settings.font);
    drawing = &builder.build(scene.finish(), typeface);
    const bool shows = !drawing->shapes.empty();
    if (settings.labels && shows && !typeface.render) {
      element.warn_once("labels are not drawn: this build has no Pango");
    }
    if (builder.lacks_captions()) {
      element.warn_once("a frame has too much text, and some labels are not drawn");
    }
    if (scene.lacks_details() || builder.lacks_tints()) {
      element.warn_once("a frame has too many keypoints or masks, and some are not drawn");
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
    const GType keys =
        enum_type("GstHipCvBoxesColorBy",
                  {{"label", "One colour for each label"},
                   {"track", "One colour for each track, or for each label where there is no track"}});
    constexpr int kMaxTrail = 10000;
    return {color("color", &Boxes::outline, "The outline's colour, as 0xAARRGGBB (0 = as color-by says)"),
            choice("color-by", &Boxes::color_by, keys, "What picks a detection's colour, if color is 0"),
            color("fill-color", &Boxes::fill, "The colour inside, as 0xAARRGGBB (0 = none)"),
            number("thickness", &Boxes::thickness, boxes::kSolid, kMaxFrameSide,
                   "The outline's width in pixels (0 = none; -1 = fill the box with its colour)"),
            flag("labels", &Boxes::labels, "Write each box's label, confidence and track id"),
            flag("attributes", &Boxes::attributes, "Write each box's attributes after its label"),
            flag("keypoints", &Boxes::keypoints, "Draw keypoints, and join 17 of them as COCO's skeleton"),
            flag("masks", &Boxes::masks, "Tint each detection's mask"),
            number("trail", &Boxes::trail, 0, kMaxTrail, "Over how many frames each track's path is drawn"),
            text("font", &Boxes::font, "The labels' font, as Pango describes one"),
            text("roi-label", &Boxes::roi_label,
                 "Draw only detections with one of these comma-separated labels (unset or * = all)"),
            number("min-confidence", &Boxes::min_confidence, 0, 1,
                   "Do not draw detections whose confidence is below this")};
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
