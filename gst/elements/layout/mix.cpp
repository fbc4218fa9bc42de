// gst-launch-1.0 videotestsrc ! hipcvmix name=m layout=grid gap=8 sink_0::label=Studio
//     sink_0::corner-radius=12 sink_1::border-width=3 ! video/x-raw,width=320,height=240 ! fakesink
//     videotestsrc num-buffers=1 ! m. videotestsrc num-buffers=1 pattern=circular ! m.
#include "gst/elements/color/convert_properties.hpp"
#include "gst/elements/draw/typeface.hpp"
#include "gst/elements/layout/compositor.hpp"

namespace hipcv::gst {
namespace {

Properties mix_pad_properties() {
  using Pad = MixPadSettings;
  const GType sizing =
      enum_type("GstHipCvMixSizingPolicy", {{"none", "Stretch the picture to width and height"},
                                            {"keep-aspect-ratio", "Fit it inside them, and centre it"}});
  const GType blending =
      enum_type("GstHipCvMixOperator",
                {{"source", "Replace what is under the picture, alpha too"},
                 {"over", "Lay the picture over it"},
                 {"add", "As over, but add the two alphas, for a cross-fade on a transparent background"}});
  return {
      number("xpos", &Pad::x, G_MININT, G_MAXINT, "Where the picture's left edge is"),
      number("ypos", &Pad::y, G_MININT, G_MAXINT, "Where the picture's top edge is"),
      number("width", &Pad::width, G_MININT, G_MAXINT, "The picture's width (-1 = the input's)"),
      number("height", &Pad::height, G_MININT, G_MAXINT, "The picture's height (-1 = the input's)"),
      number("alpha", &Pad::alpha, 0, 1, "The opacity of the picture, its border and its label"),
      number("zorder", &Pad::zorder,
             "A picture lies over those with a lower number. A new pad starts with the number of pads"),
      choice("sizing-policy", &Pad::sizing_policy, sizing,
             "What to do when width and height are not of the picture's shape"),
      choice("operator", &Pad::blending, blending, "How the picture is blended"),
      flag("repeat-after-eos", &Pad::repeat_after_eos,
           "Go on showing the last frame when this input has ended"),
      nanoseconds("max-last-buffer-repeat", &Pad::max_repeat,
                  "For how many nanoseconds a stalled input's last frame stays (-1 = as the element says)"),
      number("corner-radius", &Pad::corner_radius, 0, mix::kMaxCornerRadius,
             "The radius of the picture's corners, in pixels"),
      number("border-width", &Pad::border_width, 0, mix::kMaxBorderWidth,
             "The width of a border inside the picture's edge"),
      color("border-color", &Pad::border_color, "The border's colour, as 0xAARRGGBB"),
      text("label", &Pad::label, "A name tag for the bottom left corner, as plain text"),
      flag("premultiplied", &Pad::premultiplied, "The input's colours are already multiplied by its alpha")};
}

struct Mix final : MixSettings {
  using BaseClass = Compositor;

  static constexpr About kAbout{"hipcvmix",
                                "GstHipCvMix",
                                "Video mixer",
                                "Filter/Editor/Video/Compositor",
                                "Converts, scales and blends many streams into one, by hand or in a grid",
                                gst_child_proxy_get_type,
                                init_pad_proxy};

  static Properties properties() {
    constexpr int kMostThreads = 1024;
    const GType layouts =
        enum_type("GstHipCvMixLayout", {{"manual", "Where each pad's xpos, ypos, width and height say"},
                                        {"grid", "In rows and columns, in the order of the pads' numbers"}});
    const GType backgrounds =
        enum_type("GstHipCvMixBackground", {{"checker", "Grey squares"},
                                            {"black", "Black"},
                                            {"white", "White"},
                                            {"transparent", "Transparent, if the output has alpha"},
                                            {"color", "As background-color says"}});
    return Properties{
               choice("layout", &Mix::layout, layouts, "Where the pictures go"),
               number("gap", &Mix::gap, 0, kMaxFrameSide, "The pixels between and round the cells of a grid"),
               choice("background", &Mix::background, backgrounds, "What shows where no picture does"),
               color("background-color", &Mix::background_color, "The background's colour, as 0xAARRGGBB"),
               nanoseconds("max-last-buffer-repeat", &Mix::max_repeat,
                           "For how many nanoseconds a stalled input's last frame stays (-1 = for ever)"),
               text("font", &Mix::font,
                    "The labels' font, as Pango describes one. With no size, it suits the pictures"),
               flag("zero-size-is-unscaled", &Mix::zero_size_is_unscaled,
                    "A pad's width or height of 0 means the input's. Otherwise it hides the picture"),
               flag("ignore-inactive-pads", &Mix::ignores_inactive_pads,
                    "With live inputs, do not wait for a pad that has never had a frame"),
               flag("force-live", &Mix::forces_live,
                    "Keep to the clock and never end, even with no live input or none at all. It is read at "
                    "the start"),
               number("max-threads", &Mix::threads, 0, kMostThreads, "Another name for n-threads")} +
           light_properties(&Mix::tone_mapping, &Mix::dither);
  }

  Status check() const override { return check_font(font); }
  std::string warning() const override {
    return warning_of_invisible_colors({{"background-color", background_color}});
  }
  bool reuses_kernels() const override { return true; }
};

const Registration kMixElement(register_element<Mix>);

}  // namespace

GType MixPadSettings::type() { return pad_type<MixPadSettings>("GstHipCvMixPad", mix_pad_properties); }

}  // namespace hipcv::gst
