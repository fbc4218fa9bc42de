// The settings of hipcvmix, and of each of its sink pads.
#pragma once

#include "gst/base/exec/backends.hpp"
#include "gst/base/object/pad_type.hpp"
#include "kernels/draw/mix/mix.hpp"

namespace hipcv::gst {

struct MixSettings : KernelSettings {
  enum class Arrangement : std::uint8_t { manual, grid };
  /// The first four have the numbers that they have in compositor.
  enum class Background : std::uint8_t { checker, black, white, transparent, color };

  Arrangement layout = Arrangement::manual;
  int gap = 0;
  Background background = Background::color;
  Argb background_color = kOpaqueBlack;
  GstClockTime max_repeat = GST_CLOCK_TIME_NONE;
  std::string font = "Sans Bold";
  bool zero_size_is_unscaled = true;
  bool ignores_inactive_pads = false;
  bool forces_live = false;
  ToneMapping tone_mapping = ToneMapping::automatic;
  convert::Dither dither = convert::Dither::ordered;

  bool is_grid() const { return layout == Arrangement::grid; }

  /// Returns the colour of any background but the checker.
  Argb fill() const {
    constexpr std::array<Argb, 4> kNamed{{kOpaqueBlack, kOpaqueBlack, {0xffffffff}, {0}}};
    return background == Background::color ? background_color
                                           : kNamed.at(static_cast<std::size_t>(background));
  }
};

struct MixPadSettings final : Settings {
  enum class SizingPolicy : std::uint8_t { none, keep_aspect_ratio };

  int x = 0;
  int y = 0;
  int width = -1;
  int height = -1;
  double alpha = 1;
  guint zorder = 0;
  SizingPolicy sizing_policy = SizingPolicy::none;
  mix::Blending blending = mix::Blending::over;
  bool repeat_after_eos = false;
  GstClockTime max_repeat = GST_CLOCK_TIME_NONE;
  int corner_radius = 0;
  int border_width = 0;
  Argb border_color{0xffffffff};
  std::string label;
  bool premultiplied = false;

  static GType type();

  static std::shared_ptr<const MixPadSettings> of(gpointer pad) {
    return std::static_pointer_cast<const MixPadSettings>(pad_settings(pad).get());
  }
};

}  // namespace hipcv::gst
