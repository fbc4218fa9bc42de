// Lays any number of pictures, of any formats and sizes, over a background, in the output's own format.
//
// A picture is converted and scaled as resize::Params::for_viewing() does it, with colour weighed by alpha.
// It is then blended as composite.hpp says, and rounded. Its border and caption follow it. What an opaque
// picture covers is not blended, and a picture is scaled only within the box round what shows of it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/color/convert/convert.hpp"
#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::mix {

inline constexpr FormatList kFormats = kAllFormats;
inline constexpr int kMaxCornerRadius = 2048;
inline constexpr int kMaxBorderWidth = 1024;

enum class Background : std::uint8_t {
  color,
  checker,  ///< Opaque grey squares of 8 pixels
  frame,    ///< The kernel's input, which has the output's layout and is planewise. It may be the output.
};

enum class Blending : std::uint8_t {
  source,  ///< The picture replaces what is under it, alpha too. An output with no alpha gets only its
           ///< colour.
  over,
  add,  ///< The colours are those of `over`, and the alphas are added.
};

/// Text on a plate of the same size.
struct Caption {
  std::shared_ptr<const boxes::Bitmap> text{};  ///< Null for no caption
  int x = 0;                                    ///< The top left corner, in the output
  int y = 0;
  Argb color{};
  Argb plate{};
};

struct Input {
  int id = 0;  ///< Plans and scaled pictures are kept under this, which no other input of the scene has.
  Layout layout{};
  Frame frame{};             ///< With no data, only the border and the caption are drawn.
  std::uint64_t serial = 0;  ///< It is not 0, and changes when the pixels do.
  bool will_repeat = false;  ///< The next scene is likely to have the same pixels.
  bool premultiplied = false;

  Rect place{};  ///< Anywhere, within the range of bounded_box(). Nothing is drawn outside it.
  double alpha = 1;
  Blending blending = Blending::over;
  int corner_radius = 0;  ///< This and the border's width are limited to half the shorter side.
  int border_width = 0;   ///< The border lies over the picture's edge.
  Argb border_color{};
  Caption caption{};

  bool has_picture() const { return frame[0].data != nullptr; }
};

struct Scene {
  Background background = Background::color;
  Argb color = kOpaqueBlack;    ///< Its alpha counts only in an output that has alpha.
  std::vector<Input> inputs{};  ///< From the bottom up
  ToneMapping tone_mapping = ToneMapping::automatic;
  convert::Dither dither = convert::Dither::ordered;
};

/// The kernel reads its input frame only for Background::frame. It takes all pictures as progressive.
PlannedWith<const Scene&> plan(const Layout& out, const Executor& executor);

}  // namespace hipcv::mix
