// gst-launch-1.0 videotestsrc ! hipcvtext text="Camera 1, frame {frame}" font="Sans Bold 14"
//     valignment=bottom ! fakesink
#include "gst/elements/draw/typeface.hpp"
#include "gst/elements/layout/overlays.hpp"
#include "gst/elements/layout/placeholders.hpp"

namespace hipcv::gst {
namespace {

constexpr std::size_t kMaxTextBytes = 4096;

struct TextSettings {
  enum class Level : std::uint8_t { top, center, bottom };

  std::string words;
  std::string font = "Sans Bold";
  Argb ink{0xffffffff};
  Argb plate{0x99000000};
  Alignment halignment = Alignment::left;
  Level valignment = Level::top;
  int x = 16;
  int y = 16;
};

struct TextFrameCount final : StreamState {
  guint64 frames = 0;
};

/// Returns where text starts along one axis. `side` is 0 for the start, 1 for the middle and 2 for the end.
int start_of_text(int side, int margin, int length, int room) {
  return side == 0 ? margin : side == 1 ? (room - length) / 2 : room - length - margin;
}

class TextProcessor final : public ProcessorWith<const mix::Scene&> {
 public:
  explicit TextProcessor(const Executor& executor) : overlays_(executor) {}

  Effect begin(const FrameContext& frame) override {
    caption_ = caption_for(frame);
    rectangles_ = Overlays::rectangles_of(frame.buffer(), frame.element);
    return caption_.text || !rectangles_.empty() ? Effect::in_place : Effect::none;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    mix::Scene scene{mix::Background::frame};
    HIPCV_TRY(overlays_.append_to(scene.inputs, rectangles_));
    if (caption_.text) {
      const Rect place{caption_.x, caption_.y, caption_.text->size.width, caption_.text->size.height};
      scene.inputs.push_back({.id = -1, .place = place, .caption = caption_});
    }
    return kernel->run(in[0], out, scene);
  }

  void end(const FrameContext& /*frame*/, GstBuffer* output) override {
    if (!rectangles_.empty()) remove_metas(output, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE);
  }

 private:
  struct Lettering {
    std::string words;
    std::string font;
    Alignment alignment = Alignment::left;
    int width = 0;
    bool operator==(const Lettering&) const = default;
  };

  /// Only the latest text is kept, so one that changes with every frame takes no more memory.
  mix::Caption caption_for(const FrameContext& frame) {
    const auto& settings = frame.settings.as<TextSettings>();
    const Size size = frame.layout().size();
    const GstSegment& segment = GST_BASE_TRANSFORM_CAST(frame.element.element())->segment;
    const GstClockTime time = segment.format == GST_FORMAT_TIME
                                  ? gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, frame.buffer()->pts)
                                  : GST_CLOCK_TIME_NONE;
    const guint64 count = frame.element.state<TextFrameCount>().frames++;
    if (settings.words.empty()) return {};

    // Text keeps its margin on both sides, unless that would leave it under half of the frame.
    const int margin = settings.halignment == Alignment::center ? 0 : std::max(settings.x, 0);
    Lettering wanted{
        fill_placeholders(settings.words, {frame.buffer(), frame.inputs[0].info->video, time, count}),
        settings.font, settings.halignment, std::max(size.width - 2 * margin, divide_up(size.width, 2))};
    if (wanted != lettering_) {
      const boxes::Typeface typeface =
          typeface_for(with_default_size(wanted.font, std::max(size.height / 24, 10)), wanted.alignment);
      if (!typeface.render) {
        frame.element.warn_once("text is not drawn: this build has no Pango");
        return {};
      }
      bitmap_ =
          std::make_shared<const boxes::Bitmap>(typeface.render(wanted.words, {wanted.width, size.height}));
      lettering_ = std::move(wanted);
    }
    return {
        bitmap_,
        start_of_text(static_cast<int>(settings.halignment), settings.x, bitmap_->size.width, size.width),
        start_of_text(static_cast<int>(settings.valignment), settings.y, bitmap_->size.height, size.height),
        settings.ink, settings.plate};
  }

  Overlays overlays_;
  Lettering lettering_;
  std::shared_ptr<const boxes::Bitmap> bitmap_;

  // These describe the current frame.
  mix::Caption caption_;
  Overlays::Rectangles rectangles_;
};

struct Text final : Operator, TextSettings {
  using BaseClass = OverlayFilter;

  static constexpr About kAbout{"hipcvtext", "GstHipCvText", "Text", "Filter/Editor/Video",
                                "Writes text, a clock or a time code on each frame, and burns in overlays"};

  static Properties properties() {
    const GType across =
        enum_type("GstHipCvTextHAlign",
                  {{"left", "At the left"}, {"center", "In the middle"}, {"right", "At the right"}});
    const GType down =
        enum_type("GstHipCvTextVAlign",
                  {{"top", "At the top"}, {"center", "In the middle"}, {"bottom", "At the bottom"}});
    return {text("text", &Text::words,
                 "Plain text, in which {time}, {clock}, {timecode} and {frame} are replaced"),
            text("font", &Text::font, "The font, as Pango describes one. With no size, it suits the frame"),
            color("color", &Text::ink, "The text's colour, as 0xAARRGGBB"),
            color("background-color", &Text::plate, "The colour behind the text, as 0xAARRGGBB (0 = none)"),
            choice("halignment", &Text::halignment, across, "Where the text is across the frame"),
            choice("valignment", &Text::valignment, down, "Where the text is down the frame"),
            number("x", &Text::x, -kMaxFrameSide, kMaxFrameSide,
                   "How far the text is from the left or right edge that it is aligned to"),
            number("y", &Text::y, -kMaxFrameSide, kMaxFrameSide,
                   "How far the text is from the top or bottom edge that it is aligned to")};
  }

  Status check() const override {
    if (words.size() > kMaxTextBytes) {
      return fail("text has ", words.size(), " bytes, and the limit is ", kMaxTextBytes);
    }
    if (!g_utf8_validate(words.c_str(), -1, nullptr)) return fail("text is not UTF-8");
    return check_font(font);
  }

  std::string warning() const override {
    return warning_of_invisible_colors({{"color", ink}, {"background-color", plate}});
  }
  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = kPlanewiseFormats, .may_forward_input = true};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<TextProcessor>(mix::plan(in, executor), executor);
  }
};

const Registration kTextElement(register_element<Text>);

}  // namespace
}  // namespace hipcv::gst
